from collections.abc import Iterator
from typing import Any

import strawberry
from strawberry.extensions import AddValidationRules, MaxTokensLimiter, ParserCache, ValidationCache
from strawberry.tools import merge_types

from apps.core import limits
from apps.graphql_api import (
    checks,
    context,
    conversations,
    documents,
    end_users,
    feedback,
    graph,
    keys,
    learning,
    limiters,
    profiles,
    recalls,
    runs,
    search,
    semantic,
    teams,
    upkeep,
)
from apps.graphql_api.cost import CostLimiter
from apps.graphql_api.memories import operations as memories
from apps.graphql_api.reply_size import count_long_fields

_PARTS: list[Any] = [
    memories,
    search,
    keys,
    context,
    recalls,
    checks,
    conversations,
    semantic,
    feedback,
    documents,
    end_users,
    profiles,
    graph,
    runs,
    upkeep,
    teams,
    learning,
]
_LONGEST_CACHED_DOCUMENT = 10_000


class _SmallDocumentsOnly:
    """Caches only short documents. A long one has its values written into it, so it will not come again."""

    execution_context: Any

    def _is_small(self) -> bool:
        return len(self.execution_context.query or "") <= _LONGEST_CACHED_DOCUMENT


class _ParserCache(_SmallDocumentsOnly, ParserCache):
    def on_parse(self) -> Iterator[None]:
        yield from super().on_parse() if self._is_small() else [None]


class _ValidationCache(_SmallDocumentsOnly, ValidationCache):
    def on_validate(self) -> Iterator[None]:
        yield from super().on_validate() if self._is_small() else [None]


class _Schema(strawberry.Schema):
    def process_errors(self, *_: Any, **__: Any) -> None:
        """Log nothing here: messages can quote a memory's text, and `mask_error` logs what is unexpected."""


def _root(name: str, description: str) -> type:
    root: Any = merge_types(name, tuple(getattr(part, name) for part in _PARTS if hasattr(part, name)))
    root.__strawberry_definition__.description = description
    return root  # type: ignore[no-any-return]


schema = _Schema(
    _root("Query", "Everything that reads."),
    _root("Mutation", "Everything that writes."),
    extensions=[
        lambda: MaxTokensLimiter(limits.QUERY_TOKENS),
        lambda: AddValidationRules(list(limiters.RULES)),
        _ParserCache,
        _ValidationCache,
        CostLimiter,
    ],
)
count_long_fields(schema._schema)

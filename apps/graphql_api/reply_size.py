"""Refusing a reply that grows too large. Aliases can ask for one long text again and again."""

import json
from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

from graphql import GraphQLSchema, get_named_type

from apps.core import limits
from apps.core.errors import LimitExceeded

#: The fields of text that can be long. Every JSON field is counted too.
_LONG_TEXTS = {"content", "fact", "text", "excerpt"}


@dataclass
class ReplySize:
    characters: int = 0
    repeated: int = 0
    _given: set[Hashable] = field(default_factory=set)

    def add(self, what: Hashable, characters: int) -> None:
        self.characters += characters
        self.repeated += characters if what in self._given else 0
        self._given.add(what)
        self.check()

    def check(self) -> None:
        if self.characters > limits.REPLY_CHARACTERS or self.repeated > limits.REPEATED_REPLY_CHARACTERS:
            raise LimitExceeded(
                f"A reply may have {limits.REPLY_CHARACTERS:,} characters, of which "
                f"{limits.REPEATED_REPLY_CHARACTERS:,} may be repeats. Ask for smaller pages, and for each field once."
            )


def count_long_fields(schema: GraphQLSchema) -> None:
    """Only fields that can be long are counted, since an extension around every field would slow every request."""
    for parent in schema.type_map.values():
        for name, each in getattr(parent, "fields", {}).items():
            type_name = get_named_type(each.type).name
            if getattr(each, "resolve", None) and (
                type_name == "JSON" or (type_name == "String" and name in _LONG_TEXTS)
            ):
                each.resolve = _counting(each.resolve)


def _counting(resolve: Any) -> Any:
    def counted(source: Any, info: Any, **arguments: Any) -> Any:
        info.context.reply_size.check()
        if value := resolve(source, info, **arguments):
            what = (info.parent_type.name, getattr(source, "pk", None), info.field_name)
            info.context.reply_size.add(
                what, len(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
            )
        return value

    return counted

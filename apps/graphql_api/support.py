"""The few helpers that every part of the schema uses."""

import dataclasses
import enum
from dataclasses import dataclass
from typing import Any, TypeVar

import strawberry

from apps.core import limits
from apps.core.actor import Actor
from apps.core.errors import LimitExceeded
from apps.core.paging import Paging
from apps.graphql_api.reply_size import ReplySize

E = TypeVar("E", bound=type[enum.Enum])


@dataclass
class RequestContext:
    actor: Actor
    warnings: list[str] = dataclasses.field(default_factory=list)
    reply_size: ReplySize = dataclasses.field(default_factory=ReplySize)
    _searches: int = 0

    def count_search(self) -> None:
        self._searches += 1
        if self._searches > limits.SEARCHES_PER_REQUEST:
            raise LimitExceeded(f"A request may search {limits.SEARCHES_PER_REQUEST} times. Send several requests.")

    def warn(self, warning: str) -> None:
        if warning and warning not in self.warnings:
            self.warnings.append(warning)


Info = strawberry.Info[RequestContext, None]


def field(description: str, **options: Any) -> Any:
    return strawberry.field(description=description, **options)


def optional(description: str) -> Any:
    """An input field that may be left out, in which case the core's default applies."""
    return strawberry.field(description=description, default=strawberry.UNSET)


def text_or_null(attribute: str, description: str, graphql_type: Any = str | None) -> Any:
    """A field for a column in which the empty string means none."""

    def resolve(root: Any) -> Any:
        return getattr(root, attribute) or None

    return strawberry.field(resolve, description=description, graphql_type=graphql_type)


def describe_enum(cls: E, description: str, *, name: str | None = None, **values: str) -> E:
    """Publish one of the core's enums."""
    published: Any = strawberry.enum(cls, name=name, description=description)
    for value in published.__strawberry_definition__.values:
        value.description = values[value.name]
    return cls


def given(source: object = None, /, **more: object) -> dict[str, Any]:
    """An input object's fields, and more, as arguments for a core input. A null counts as left out."""
    fields = (vars(source) if source else {}) | more
    return {
        name: _plain(value) for name, value in fields.items() if value is not None and value is not strawberry.UNSET
    }


def paging(first: int, after: str | None) -> Paging:
    return Paging(first=first, after=after or None)


def _plain(value: object) -> object:
    if isinstance(value, list):
        return [given(item) if dataclasses.is_dataclass(item) else item for item in value]
    return given(value) if dataclasses.is_dataclass(value) else value

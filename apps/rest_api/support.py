"""The shapes that every route shares."""

from collections.abc import Iterable
from typing import Any, Generic, TypeVar

from django.http import HttpRequest
from ninja import Schema
from ninja.security import HttpBearer

from apps.core.actor import Actor
from apps.core.errors import Invalid, NotFound
from apps.core.paging import Page, Paging
from apps.teams.tokens import actor_of

T = TypeVar("T")


class Request(HttpRequest):
    auth: Actor


class Bearer(HttpBearer):
    def __call__(self, request: HttpRequest) -> Actor:
        return self.authenticate(request, request.headers.get("Authorization", ""))

    def authenticate(self, request: HttpRequest, token: str) -> Actor:
        return actor_of(request)


class Data(Schema, Generic[T]):
    data: T


class DataPage(Schema, Generic[T]):
    data: list[T]
    next_cursor: str | None


class Deleted(Schema):
    deleted: int


class Error(Schema):
    code: str
    message: str


class Refusal(Schema):
    error: Error


class Tagged(Schema):
    tags: list[str]

    @staticmethod
    def resolve_tags(row: Any, context: dict[str, Request]) -> list[str]:
        return context["request"].auth.tags_of(row)


def replies(successes: dict[int, Any]) -> dict[Any, Any]:
    return {**successes, frozenset({400, 401, 403, 404, 409, 413, 429, 503}): Refusal}


def refuse_unknown(sent: Iterable[str], *known: str) -> None:
    """Ninja ignores a misspelt parameter, which would widen a list or leave an upload untagged."""
    if unknown := set(sent) - set(known):
        raise Invalid(f"There is no parameter named {min(unknown)!r}. Use {', '.join(known)}.")


def paging(limit: int, cursor: str | None) -> Paging:
    return Paging(first=limit, after=cursor)


def as_page(page: Page[Any]) -> dict[str, Any]:
    return {"data": page.rows, "next_cursor": page.end_cursor if page.has_next_page else None}


def found(row: T | None, what: str) -> dict[str, T]:
    if row is None:
        raise NotFound(f"No {what} has this id.", field="id")
    return {"data": row}


def given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}

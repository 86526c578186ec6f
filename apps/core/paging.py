"""Cursor pages, which neither skip nor repeat rows while others write."""

import base64
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Model, Q, QuerySet

from apps.core import limits
from apps.core.errors import Invalid
from apps.core.inputs import Input, count

Row = TypeVar("Row", bound=Model)


class Paging(Input):
    first: Annotated[int, count(limits.PAGE_SIZE)] = 20
    after: str | None = None


@dataclass
class Page(Generic[Row]):
    rows: list[Row]
    has_next_page: bool
    _matching: QuerySet[Row]
    _column: str

    def cursor(self, row: Row) -> str:
        position = json.dumps([getattr(row, self._column), row.pk], default=str)
        return base64.urlsafe_b64encode(position.encode()).decode()

    @property
    def end_cursor(self) -> str | None:
        return self.cursor(self.rows[-1]) if self.rows else None

    @cached_property
    def total_count(self) -> int:
        return self._matching.count()


def paginate(matching: QuerySet[Row], paging: Paging, order: str) -> Page[Row]:
    """One page in the order of a number or time column, such as `-created_at`, with ties broken by id."""
    column = order.removeprefix("-")
    beyond, by_id = ("lt", "-pk") if order.startswith("-") else ("gt", "pk")
    remaining = matching.order_by(order, by_id)
    if paging.after:
        try:
            value, pk = json.loads(base64.urlsafe_b64decode(paging.after))
            # The first condition is implied by the second, but is the one that an index can start from.
            remaining = remaining.filter(
                Q(**{f"{column}__{beyond}e": value}), Q(**{f"{column}__{beyond}": value}) | Q(**{f"pk__{beyond}": pk})
            )
        except (ValueError, TypeError, OverflowError, ValidationError):
            raise Invalid("Is not a cursor of this list. Pass the one that came with a page.", field="after") from None
    rows = list(remaining[: paging.first + 1])
    return Page(rows[: paging.first], len(rows) > paging.first, matching, column)


@dataclass(frozen=True)
class RoughCount:
    count: int
    is_exact: bool

    def __bool__(self) -> bool:
        return bool(self.count)

    def __str__(self) -> str:
        return f"{self.count:,}{'' if self.is_exact else '+'}"


def count_up_to(rows: QuerySet[Row], most: int) -> RoughCount:
    """Counting a large team's rows takes longer than a page may."""
    found = rows.values("pk")[: most + 1].count()
    return RoughCount(min(found, most), found <= most)

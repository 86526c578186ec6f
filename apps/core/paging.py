"""Cursor pages, which neither skip nor repeat rows while others write."""

import base64
import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Annotated, Any, Generic, TypeVar

from django.core.exceptions import ValidationError
from django.db.models import Count, JSONField, Model, Q, QuerySet, TextField, Window
from django.db.models.functions import Cast, Coalesce, Length, RowNumber

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded
from apps.core.inputs import Input, count
from apps.core.prefetching import prefetch_together

Row = TypeVar("Row", bound=Model)


class Paging(Input):
    first: Annotated[int, count(limits.PAGE_SIZE)] = 20
    after: str | None = None


@dataclass
class Page(Generic[Row]):
    rows: list[Row]
    has_next_page: bool
    _count: Callable[[], int]
    _column: str

    def cursor(self, row: Row) -> str:
        position = json.dumps([getattr(row, self._column), row.pk], default=str)
        return base64.urlsafe_b64encode(position.encode()).decode()

    @property
    def end_cursor(self) -> str | None:
        return self.cursor(self.rows[-1]) if self.rows else None

    @cached_property
    def total_count(self) -> int:
        return self._count()


def paginate(matching: QuerySet[Row], paging: Paging, order: str) -> Page[Row]:
    """One page in the order of a number or time column, such as `-created_at`, with ties broken by id."""
    rows = list(_remaining(matching, paging, order)[: paging.first + 1])
    return Page(
        prefetch_together(rows[: paging.first]), len(rows) > paging.first, matching.count, order.removeprefix("-")
    )


def paginate_parts(whole: QuerySet[Row], parts: Iterable[QuerySet[Any]], paging: Paging, order: str) -> Page[Row]:
    """`paginate`, where the parts that make up the whole are each quicker to put in order."""
    ids = [
        pk for part in parts for pk in _remaining(part, paging, order).values_list("pk", flat=True)[: paging.first + 1]
    ]
    return replace(paginate(whole.filter(pk__in=ids), paging, order), _count=whole.count)


def paginate_each(
    matching: QuerySet[Row], parent: str, parent_ids: Collection[Any], paging: Paging, order: str
) -> dict[Any, Page[Row]]:
    """A page for each of several parents, in one query. `parent` is the column that holds a row's parent's id."""
    matching = matching.filter(**{f"{parent}__in": parent_ids})
    place = Window(RowNumber(), partition_by=parent, order_by=_ordering(order))
    placed: QuerySet[Any] = _remaining(matching, paging, order).alias(place_in_page=place)
    wanted = placed.filter(place_in_page__lte=paging.first + 1)
    if len(parent_ids) * paging.first > limits.PAGE_SIZE:
        _require_loadable(wanted)
    rows = list(wanted)
    by_parent: dict[Any, list[Row]] = {pk: [] for pk in parent_ids}
    for row in prefetch_together(rows):
        by_parent[getattr(row, parent)].append(row)
    counts = cache(lambda: dict(matching.values_list(parent).annotate(Count("pk"))))

    def page_of(pk: Any, own: list[Row]) -> Page[Row]:
        return Page(own[: paging.first], len(own) > paging.first, lambda: counts().get(pk, 0), order.removeprefix("-"))

    return {pk: page_of(pk, own) for pk, own in by_parent.items()}


def _require_loadable(rows: QuerySet[Any]) -> None:
    """Refuse nested pages that are too large, before loading them: the driver would hold gigabytes at once."""
    long_fields = (field.name for field in rows.model._meta.concrete_fields if isinstance(field, TextField | JSONField))
    size: Any = sum(Coalesce(Length(Cast(name, TextField())), 0) for name in long_fields)
    if sum(rows.values_list(size, flat=True)) > limits.NESTED_PAGE_CHARACTERS:
        raise LimitExceeded(
            f"The pages within this page have over {limits.NESTED_PAGE_CHARACTERS:,} characters. Ask for smaller ones."
        )


def _ordering(order: str) -> tuple[str, str]:
    return order, "-pk" if order.startswith("-") else "pk"


def _remaining(matching: QuerySet[Row], paging: Paging, order: str) -> QuerySet[Row]:
    in_order = matching.order_by(*_ordering(order))
    if not paging.after:
        return in_order
    column = order.removeprefix("-")
    beyond = "lt" if order.startswith("-") else "gt"
    try:
        value, pk = json.loads(base64.urlsafe_b64decode(paging.after))
        is_after_cursor = Q(**{f"{column}__{beyond}": value}) | Q(**{f"pk__{beyond}": pk})
        is_at_or_after_value = Q(**{f"{column}__{beyond}e": value})  # An index can start from this condition.
        return in_order.filter(is_at_or_after_value, is_after_cursor)
    except (ValueError, TypeError, OverflowError, ValidationError):
        raise Invalid("Is not a cursor of this list. Pass the one that came with a page.", field="after") from None


@dataclass(frozen=True)
class RoughCount:
    count: int
    is_exact: bool

    def __bool__(self) -> bool:
        return bool(self.count)

    def __str__(self) -> str:
        return f"{self.count:,}{'' if self.is_exact else '+'}"


def count_up_to(rows: QuerySet[Row], most: int) -> RoughCount:
    """Count rows but stop past `most`, since counting all of a large team's would slow a page down."""
    found = rows.values("pk")[: most + 1].count()
    return RoughCount(min(found, most), found <= most)

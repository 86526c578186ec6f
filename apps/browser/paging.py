"""Every list on a page goes on to its next page in one way."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, Generic, TypeVar

from django.http import QueryDict
from pydantic import Field

from apps.core import limits
from apps.core.inputs import Input
from apps.core.paging import Paging

T = TypeVar("T")
PAGE_SIZE = 25


class _Place(Input):
    after: Annotated[int, Field(ge=0, lt=2**31)]


@dataclass(frozen=True)
class Slice(Generic[T]):
    """What the pager needs of a `Page`, for items that are not a table's rows."""

    rows: list[T]
    has_next_page: bool
    end_cursor: str


def paging_in(query: QueryDict, name: str = "after") -> Paging:
    return Paging(first=PAGE_SIZE, after=query.get(name) or None)


def slice_of(items: Iterable[T], query: QueryDict, name: str = "after", size: int = PAGE_SIZE) -> Slice[T]:
    start = _Place(after=query.get(name) or 0).after
    rows = list(islice(items, start, start + size + 1))
    return Slice(rows[:size], len(rows) > size, str(start + size))


def hits_wanted(query: QueryDict) -> int:
    """A search has no pages, but can be asked for more."""
    return limits.SEARCH_HITS if query.get("more") else PAGE_SIZE

"""Rows that were loaded together also load what they refer to together, in one query for all."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from django.db.models import Model

Row = TypeVar("Row", bound=Model)
Key = TypeVar("Key")
Value = TypeVar("Value")


def prefetch_together(rows: list[Row]) -> list[Row]:
    """Mark rows as one group, so that `prefetched` loads for all of them at once. It avoids a query for each row."""
    loaded: dict[Hashable, Any] = {}
    for row in rows:
        vars(row)["_prefetch_group"] = rows, loaded
    return rows


def prefetched(row: Row, what: Hashable, load: Callable[[Sequence[Row]], Mapping[Any, Value]]) -> Mapping[Any, Value]:
    """Call `load` once for all the rows that were loaded with this one, and give its result.

    `what` is the cache's key.
    """
    group, loaded = vars(row).setdefault("_prefetch_group", ([row], {}))
    if what not in loaded:
        loaded[what] = load(group)
    result: Mapping[Any, Value] = loaded[what]
    return result


def grouped(pairs: Iterable[tuple[Key, Value]]) -> dict[Key, list[Value]]:
    groups: dict[Key, list[Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups

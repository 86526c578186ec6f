"""Keeping a result to a size that a model can be handed, and saying what was cut."""

import json
from bisect import bisect_right
from collections.abc import Callable
from typing import Any

from apps.core import limits
from apps.mcp_api.tool import Result

#: A field is never cut to less, so ids, names and cursors stay whole. Rows are dropped instead.
_SHORTEST_CUT = 600
_ROOM_FOR_THE_NOTE = 400


def as_text(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def bounded(result: Result, cursor_after: Callable[[int], str] | None = None) -> Result:
    """The longest fields are cut first, and then the last rows dropped.

    For a page, `cursor_after` gives the cursor that follows so many of its rows.
    """
    if len(as_text(result)) <= limits.MCP_RESULT_CHARACTERS:
        return result
    lengths = range(_SHORTEST_CUT, limits.MCP_RESULT_CHARACTERS, _SHORTEST_CUT)
    longest = _most_that_fits(lengths, lambda length: _with_fields_cut(result, length))
    shortened = _with_fields_cut(result, longest)
    rows = max((len(value) for name, value in result.items() if _is_rows(name, value)), default=1)
    kept = _most_that_fits(range(1, rows + 1), lambda count: _with_first_rows(shortened, count))

    note = f"This result was cut to fit {limits.MCP_RESULT_CHARACTERS:,} characters. Ask for fewer to get more of each."
    if kept < rows:
        note += f" It has only the first {kept} of {rows}."
    cursor = {"next_cursor": cursor_after(kept)} if cursor_after and kept < rows else {}
    return _with_first_rows(shortened, kept) | cursor | {"notice": note}


def cut_field(row: Result, name: str, longest: int) -> Result:
    """A text keeps its start. Part of a JSON value would pass for the whole, so that is left out."""
    value = row.get(name)
    size = len(value) if isinstance(value, str) else len(as_text(value))
    if size <= longest:
        return row
    rest = {other: each for other, each in row.items() if other != name}
    if isinstance(value, str) and name != "value":
        start, how = {name: value[:longest]}, f"The first {longest:,} of {size:,} characters."
    else:
        start, how = {}, f"Left out: it has {size:,} characters."
    return rest | start | {"cut": row.get("cut", {}) | {name: how}}


def _with_fields_cut(row: Result, longest: int) -> Result:
    for name, value in list(row.items()):
        if _is_rows(name, value):
            row = row | {name: [_with_fields_cut(each, longest) for each in value]}
        else:
            row = cut_field(row, name, longest)
    return row


def _with_first_rows(result: Result, count: int) -> Result:
    return {name: value[:count] if _is_rows(name, value) else value for name, value in result.items()}


def _is_rows(name: str, value: Any) -> bool:
    """A `value` is the caller's own data, whatever its shape."""
    return name != "value" and isinstance(value, list) and bool(value) and all(isinstance(row, dict) for row in value)


def _most_that_fits(amounts: range, result_with: Callable[[int], Result]) -> int:
    """The largest amount that fits, or the smallest amount if none does."""
    room = limits.MCP_RESULT_CHARACTERS - _ROOM_FOR_THE_NOTE
    fitting = bisect_right(amounts, room, key=lambda amount: len(as_text(result_with(amount))))
    return amounts[max(fitting - 1, 0)]

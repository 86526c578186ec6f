"""Telling a table's title and header from its rows, where the file does not mark them."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import dropwhile, zip_longest
from statistics import median_high
from typing import NamedTuple

Cells = list[str]

_MOST_HEADER_ROWS = 3
#: A header may be a year or a date over numbers, so each is a kind of its own.
_KINDS = re.compile(
    r"(?P<blank>|[-\u2013\u2014?]|n/?a|tb[acd]|none|null|unknown|varies|on request)"
    r"|(?P<year>(19|20)\d\d)"
    r"|(?P<date>\d{1,4}[-/.]\d\d?[-/.]\d{1,4}([ T][\d:.]+Z?)?|\d{4}-\d\d)"
    r"|(?P<number>[-+(\u2212]?[$€£¥₹]? ?\d[\d.,' \u00a0\u202f]*[%$€£)]?)",
    re.IGNORECASE,
)


class Layout(NamedTuple):
    """How many of a table's first rows are its title, and how many after those its header."""

    title_rows: int
    header_rows: int
    #: The title's last row could as well be a header with empty cells.
    is_ambiguous: bool = False


def kind_of(cell: str) -> str:
    match = _KINDS.fullmatch(cell)
    return str(match.lastgroup) if match else "text"


def is_figure(cell: str) -> bool:
    return kind_of(cell) not in ("text", "blank")


def find_layout(rows: Sequence[Cells]) -> Layout:
    """Find the title and the header in a table's first rows, none of which may be empty."""
    filled = [count_filled(cells) for cells in rows]
    # Notes above a table may have more rows than the table itself.
    past_notes = list(dropwhile(lambda count: count == 1, filled))
    usual = median_high(past_notes if len(past_notes) > 2 and min(past_notes) > 1 else filled)
    # A title fills far fewer cells than the table's usual row.
    start = next(position for position, count in enumerate(filled) if count > usual / 2)
    above = rows[start - 1] if start else []
    full, rest = rows[start], rows[start + 1 :]

    if is_like(full, rest):
        is_sparse_header = any(above[1:]) and not is_like(above, rest)
        return Layout(start - 1, 1) if is_sparse_header else Layout(start, 0)
    if count_filled(full) == 2 and kind_of(full[-1]) == "date" and len(rest) < _MOST_HEADER_ROWS:
        return Layout(start, 0)  # A label and a date, such as "Exported" and the day, are a title too.
    if _is_group_over(above, full):
        start -= 1
    elif _spans_the_table(above) and not stands_out(full, rest):
        return Layout(start, 1, is_ambiguous=True)
    end = start + 1
    while (
        end - start < _MOST_HEADER_ROWS and end + 1 < len(rows) and _goes_on(rows[end - 1], rows[end], rows[end + 1 :])
    ):
        end += 1
    return Layout(start, end - start)


def column_names(header: Sequence[Cells], *, fills_groups: bool) -> Cells:
    """Joins the rows of a header. With `fills_groups`, a group's name also stands for the blanks on its right."""
    names = list(header[-1]) if header else []
    for upper in reversed(header[:-1]):
        joined, group = [], ""
        for own, lower in zip_longest(upper, names, fillvalue=""):
            if own or not lower or not fills_groups:
                group = own
            joined.append(lower if lower == group else f"{group} {lower}".strip())
            if not lower:
                group = ""
        names = joined
    return [" ".join(name.split()) for name in names]


def is_like(row: Cells, rest: Sequence[Cells]) -> bool:
    """Whether a row has figures where the other rows do, and does not stand out from them."""
    return any(own == usual for own, usual in _over_figures(row, rest)) and not stands_out(row, rest)


def stands_out(row: Cells, rest: Sequence[Cells]) -> bool:
    """Whether a row has mostly names, years or dates where the other rows have another kind of figure."""
    alike = [own == usual for own, usual in _over_figures(row, rest)]
    return alike.count(False) > alike.count(True)


def _over_figures(row: Cells, rest: Sequence[Cells]) -> list[tuple[str, str]]:
    """The kind of each of the row's cells that stands over a column of figures, with that column's kind."""
    pairs = []
    for cell, column in zip(row, zip_longest(*rest, fillvalue=""), strict=False):
        kinds = Counter(kind for kind in map(kind_of, column) if kind != "blank")
        usual = max(kinds, key=kinds.__getitem__, default="text")
        if usual != "text" and kind_of(cell) != "blank":
            pairs.append((kind_of(cell), usual))
    return pairs


def count_filled(cells: Cells) -> int:
    return sum(map(bool, cells))


def _spans_the_table(sparse: Cells) -> bool:
    """Whether a sparse row could be a header: it is no label beside its value, and no title with a date."""
    return count_filled(sparse) > 1 and any(sparse[2:]) and not any(map(is_figure, sparse))


def _is_group_over(upper: Cells, lower: Cells) -> bool:
    """Whether `upper` names groups of columns: the lower names repeat, or leave some columns to the upper row."""
    names = [name for name in lower if name]
    leaves_some = any(above and not below for above, below in zip(upper, lower, strict=False))
    is_incomplete = leaves_some or len(set(names)) < len(names)
    return is_incomplete and any(upper[1:]) and not any(kind_of(name) == "number" for name in names)


def _goes_on(upper: Cells, lower: Cells, rest: Sequence[Cells]) -> bool:
    """Whether a header's row has another beneath it."""
    groups = [above for above, below in zip_longest(upper, lower, fillvalue="") if above or below][1:]
    has_groups = "" in groups or len(set(groups)) < len(groups)
    return has_groups and (stands_out(lower, rest) or (_is_group_over(upper, lower) and not is_like(lower, rest)))

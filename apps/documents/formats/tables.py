"""From a file's rows to a `Table` whose columns have names."""

import json
import operator
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, zip_longest
from typing import NamedTuple

from more_itertools import peekable, rstrip

from apps.core import limits
from apps.core.errors import Invalid, LimitExceeded
from apps.documents.formats import headers
from apps.documents.formats.blocks import Block, Heading, Omission, Paragraph, Row, Table
from apps.documents.formats.headers import Cells, Layout

ROWS_SAMPLED = 50
#: Enough for a title, a header and a few rows.
_ROWS_LOOKED_AHEAD = 6


class Cell(NamedTuple):
    text: str
    columns: int = 1
    rows: int = 1


def tables_on_sheet(rows: Iterable[Row]) -> Iterator[Block]:
    """The tables of a spreadsheet, beneath or beside each other. `rows` are numbered, and leave out the empty ones."""
    ahead = peekable(rows)
    while ahead:
        table = peekable(_until_next_table(ahead))
        sample = table[:ROWS_SAMPLED]
        if gap := _gap_between_tables([row.cells for row in sample]):
            yield from _side_by_side(table, gap)
            continue
        layout = headers.find_layout([row.cells for row in sample])
        if _is_a_form([row.cells for row in sample[layout.title_rows :]]):
            layout = Layout(layout.title_rows, 0)
        if layout.is_ambiguous:
            upper, lower = sample[layout.title_rows - 1 : layout.title_rows + 1]
            if lower.number == (upper.number or 0) + 1:
                raise Invalid(
                    f"Row {upper.number} could be a title, or a header with empty cells. "
                    "Give every column a name in the header, or put an empty row beneath the title."
                )
        yield from _blocks(table, layout, fills_groups=True)


def on_one_line(blocks: Iterable[Block]) -> str:
    """All that a cell or a note holds. The values of a table inside it keep the names of their columns."""
    pieces = []
    for block in blocks:
        if isinstance(block, Table):
            pieces.append("; ".join(_row_on_one_line(row, block.columns) for row in block.rows))
        elif isinstance(block, Paragraph | Heading):
            pieces.append(block.text)
    return " ".join(" ".join(pieces).split())


def _row_on_one_line(row: Row, columns: Cells) -> str:
    if not columns and len(row.cells) == 2 and all(row.cells):  # A label and its value.
        return f"{row.cells[0].removesuffix(':')}: {row.cells[1]}"
    return ", ".join(f"{name}: {cell}" if name else cell for name, cell in zip_longest(columns, row.cells) if cell)


def _is_a_form(rows: Sequence[Cells]) -> bool:
    """Labels beside values of mixed kinds. Its first row, taken for a header, would be read into every other."""
    if len(rows) < 2 or any(len(cells) != 2 for cells in rows) or headers.stands_out(rows[0], rows[1:]):
        return False
    are_figures = {headers.is_figure(value) for _, value in rows[1:]}
    could_name_a_column = rows[0][1].isalpha()  # Such as "Value".
    return (len(are_figures) == 2 and not could_name_a_column) or all(label.endswith(":") for label, _ in rows)


def _gap_between_tables(rows: Sequence[Cells]) -> int | None:
    """An empty column with a table on each side. One that only sets off more figures of the same rows is none."""
    width = max(map(len, rows))
    for gap in range(2, width - 2):
        if any(cells[gap] for cells in rows if len(cells) > gap):
            continue
        left, right = [cells[:gap] for cells in rows], [cells[gap + 1 :] for cells in rows]
        left_rows, right_rows = ([cells for cells in side if headers.count_filled(cells) > 1] for side in (left, right))
        if len(left_rows) < 2 or len(right_rows) < 2:
            continue
        first = min(next(column for column, cell in enumerate(cells) if cell) for cells in right_rows)
        labels = [cells[first] for cells in right_rows[1:]]
        has_own_labels = not any(headers.kind_of(label) == "number" for label in labels) and all(labels)
        if has_own_labels or len(right_rows) > len(left_rows) or right_rows[0][first:] == left_rows[0]:
            return gap
    return None


def _side_by_side(rows: Iterable[Row], gap: int) -> Iterator[Block]:
    """The right side waits in a file while the left is read, so that memory stays flat."""
    with tempfile.TemporaryFile("w+") as right:

        def left_side() -> Iterator[Row]:
            for cells, number in rows:
                if any(cells[gap:]):
                    print(json.dumps([cells[gap:], number]), file=right)
                if any(cells[:gap]):
                    yield Row(list(rstrip(cells[:gap], operator.not_)), number)

        yield from tables_on_sheet(left_side())
        right.seek(0)
        yield from tables_on_sheet(Row(*json.loads(line)) for line in right)
    yield Omission("Tables that an empty column parts are read as separate ones. If they are one, delete that column.")


def table_in_text(rows: Sequence[Cells], marked_header_rows: int | None = None, caption: str = "") -> Iterator[Block]:
    """A table of a page or a slide. A merged cell's text stands in every place that it covers."""
    if filled := [cells for cells in rows if any(cells)]:
        layout = _layout_in_text(filled[:ROWS_SAMPLED], marked_header_rows)
        yield from _blocks(peekable(map(Row, filled)), layout, fills_groups=False, caption=caption)


def _layout_in_text(rows: Sequence[Cells], marked_header_rows: int | None) -> Layout:
    title_rows, header_rows, _ = headers.find_layout(rows)
    if marked_header_rows is None:
        header_rows = header_rows if _is_surely_named(rows[title_rows:]) else 0
    elif marked_header_rows == 0:
        header_rows = 0
    elif marked_header_rows > title_rows + header_rows:
        header_rows = min(marked_header_rows, len(rows)) - title_rows
    is_prose = any(len(name) > limits.NAME_CHARACTERS for name in chain(*rows[title_rows : title_rows + header_rows]))
    return Layout(0, 0) if is_prose else Layout(title_rows, header_rows)


def spread(rows: Iterable[Sequence[Cell]]) -> list[Cells]:
    """Gives a merged cell's text to every place that it covers, unless it is a row by itself, as a title is."""
    spread_rows = []
    hanging: dict[int, Cell] = {}
    for row in rows:
        placed = {column: cell._replace(rows=cell.rows - 1) for column, cell in hanging.items() if cell.rows > 1}
        is_alone = len(row) == 1 and not placed
        column = 0
        for cell in row:
            for _ in range(1 if is_alone else cell.columns):
                while column in placed:
                    column += 1
                require_width(column + 1)
                placed[column] = cell
        spread_rows.append([placed[each].text if each in placed else "" for each in range(max(placed, default=-1) + 1)])
        hanging = placed
    return spread_rows


def require_width(columns: int) -> None:
    if columns > limits.TABLE_COLUMNS:
        raise LimitExceeded(f"A table has over {limits.TABLE_COLUMNS:,} columns. Split it.")


def _blocks(rows: "peekable[Row]", layout: Layout, *, fills_groups: bool, caption: str = "") -> Iterator[Block]:
    body_start = layout.title_rows + layout.header_rows
    if not rows[body_start : body_start + 1]:
        layout = Layout(layout.title_rows, 0)  # A header with nothing beneath it is kept as a row.
    title = [cell for _ in range(layout.title_rows) for cell in next(rows).cells if cell]
    header = [next(rows).cells for _ in range(layout.header_rows)]
    caption = " ".join([caption, *title]).strip()
    yield Paragraph(caption)
    yield Table(headers.column_names(header, fills_groups=fills_groups), rows, caption)


def _is_surely_named(rows: Sequence[Cells]) -> bool:
    """Whether the first row surely names columns. A form has labels and values instead, most often in two columns."""
    first, *rest = rows
    is_labelled = all(cells[0].endswith(":") for cells in rows) or _has_numbers(first)
    return not is_labelled and (len(first) > 2 or headers.stands_out(first, rest))


def _until_next_table(ahead: "peekable[Row]") -> Iterator[Row]:
    """Stops before a header that follows an empty row."""
    seen: list[Cells] = []
    for row in ahead:
        require_width(len(row.cells))
        if len(seen) < ROWS_SAMPLED:
            seen.append(row.cells)
        yield row
        follows_gap = ahead and ahead.peek().number != (row.number or 0) + 1
        if follows_gap and _starts_table([each.cells for each in ahead[:_ROWS_LOOKED_AHEAD]], seen):
            return


def _starts_table(rows: list[Cells], earlier: list[Cells]) -> bool:
    untitled = list(dropwhile(lambda cells: headers.count_filled(cells) < 2, rows))
    widest = max(map(headers.count_filled, earlier))
    if len(untitled) < 2 or widest < 2:
        return False
    header, *rest = untitled
    was_two_columns = widest == 2 and not any(cell for cells in earlier for cell in cells[2:])
    is_wider = was_two_columns and headers.count_filled(header) > 2
    is_set_off = headers.stands_out(header, rest) and not headers.is_like(header, earlier)
    return (is_wider or is_set_off) and not _has_numbers(header)


def _has_numbers(cells: Cells) -> bool:
    return any(headers.kind_of(cell) == "number" for cell in cells)

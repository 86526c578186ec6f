"""The cells of a table that is only words on a page, with no rules to go by."""

import math
from bisect import bisect
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from operator import attrgetter
from statistics import median, median_low

from apps.documents.formats.headers import is_figure, kind_of
from apps.documents.formats.pdf.direction import reads_right_to_left
from apps.documents.formats.pdf.lines import WIDE_GAP, Line, Span
from apps.documents.formats.pdf.words import Word

#: Each cell as the lines that it is wrapped into.
WrappedRow = list[list[str]]


@dataclass(frozen=True, eq=False)
class Grid:
    #: Each row has its cells in reading order.
    rows: list[WrappedRow]
    lines: list[Line]
    #: Where its columns meet.
    borders: list[float]

    @classmethod
    def of(cls, rows_from_left: list[WrappedRow], lines: list[Line], borders: list[float]) -> "Grid":
        is_mirrored = reads_right_to_left(word for line in lines for word in line.words)
        return cls([row[::-1] if is_mirrored else row for row in rows_from_left], lines, borders)

    @property
    def has_bold_header(self) -> bool:
        return self.lines[0].style.is_bold and not self.lines[len(self.lines) * 2 // 3].style.is_bold

    @property
    def is_mostly_filled(self) -> bool:
        """Whether most rows fill several cells. A form's labels leave gutters too, but make no table."""
        return sum(sum(map(bool, row)) > 1 for row in self.rows) * 2 > len(self.rows)


@dataclass(eq=False)
class _Cell:
    spans: list[Span]
    first_column: int
    last_column: int

    @property
    def top(self) -> float:
        return self.spans[0].words[0].y

    @property
    def bottom(self) -> float:
        return self.spans[-1].words[0].y


def grid_of(lines: list[Line], borders: list[float] | None = None) -> Grid:
    borders = borders or _borders(lines)
    return Grid.of(rows_between(borders, lines), lines, borders)


def rows_between(borders: list[float], lines: list[Line]) -> list[WrappedRow]:
    cells = [cell for line in lines for cell in _cells_in(line, borders)]
    size = median(line.style.size for line in lines)
    return [_texts_of(row, len(borders) + 1) for row in _rows_of(_unwrapped(cells, size), size)]


def _borders(lines: list[Line]) -> list[float]:
    """Where the columns meet. Lines with few spans are left out, since one cell of theirs may cover several columns."""
    usual = median_low([len(line.spans) for line in lines if len(line.spans) > 1] or [1])
    words = sorted((word for line in lines if len(line.spans) >= usual for word in line.words), key=attrgetter("left"))
    reaches = accumulate((word.right for word in words), max)
    gaps = [(reach + word.left) / 2 for reach, word in zip(reaches, words[1:], strict=False) if word.left > reach]
    neighbours = [pair for line in lines for pair in pairwise(line.words)]

    borders: list[float] = []
    for x, next_gap in pairwise([*gaps, math.inf]):
        last_border = borders[-1] if borders else -math.inf
        across = [(one, other) for one, other in neighbours if last_border < one.right < x < other.left < next_gap]
        if _are_cells_apart(across):
            borders.append(x)
    return borders


def _are_cells_apart(across: list[tuple[Word, Word]]) -> bool:
    """Whether a gap that all lines leave is a border between cells, judged by the words on both sides of it.

    The gap may be chance, as between "Room" and each row's number, or a name on the left of its column's figures.
    """
    is_wide = any(other.left - one.right > WIDE_GAP * one.style.size for one, other in across)
    return is_wide or (len(across) > 2 and not any(one.has_space for one, _ in across))


def _cells_in(line: Line, borders: list[float]) -> list[_Cell]:
    cells = []
    for span in line.spans:
        covered = [x for x in borders if span.left < x < span.right]
        is_merged = any(_runs_over(span.words, x) for x in covered)
        if is_merged:
            cells.append(_Cell([span], bisect(borders, span.left), bisect(borders, span.right)))
        else:
            by_column = groupby(span.words, lambda word: bisect(borders, (word.left + word.right) / 2))
            cells += [_Cell([Span(list(words))], column, column) for column, words in by_column]
    return cells


def _runs_over(words: list[Word], x: float) -> bool:
    """Whether a span is one text across a border, and not two cells that nearly touch."""
    if all(is_figure(word.text) for word in words):
        return False
    return any(word.left < x < word.right for word in words) or any(
        before.has_space and before.right <= x <= after.left for before, after in pairwise(words)
    )


def _unwrapped(cells: list[_Cell], size: float) -> list[_Cell]:
    """Joins the lines of each cell. A program that draws row by row draws them one straight after the other."""
    drawn = sorted(cells, key=lambda cell: cell.spans[0].start)
    changes_of_column = sum(one.first_column != other.first_column for one, other in pairwise(drawn))
    # The table is drawn column by column, so the order of drawing says nothing about its rows.
    if changes_of_column < len({cell.first_column for cell in cells}) + 1:
        return cells
    joined = drawn[:1]
    for cell in drawn[1:]:
        last = joined[-1]
        is_beneath = cell.first_column == last.first_column and 0 <= cell.top - last.bottom < 1.7 * size
        if is_beneath and not _starts_row(last, cell, cells):
            last.spans += cell.spans
        else:
            joined.append(cell)
    return joined


def _starts_row(above: _Cell, cell: _Cell, cells: list[_Cell]) -> bool:
    """Two figures are never one cell, and a row's first cell does not go on from a line that names a group."""
    if is_figure(above.spans[-1].text) and is_figure(cell.spans[0].text):
        return True
    has_neighbour = any(other is not above and abs(other.top - above.top) < 1 for other in cells)
    return cell.first_column == 0 and not has_neighbour and cell.spans[0].text[0].isupper()


def _rows_of(cells: list[_Cell], size: float) -> list[list[_Cell]]:
    rows: list[list[_Cell]] = []
    bottom = -size
    for cell in sorted(cells, key=lambda cell: cell.top):
        is_taken = bool(rows) and any(
            each.first_column == cell.first_column and each.top < cell.top - size / 2 for each in rows[-1]
        )
        if not rows or cell.top > bottom + 0.9 * size or is_taken:
            rows.append([])
            bottom = cell.bottom
        rows[-1].append(cell)
        if len(cell.spans) > 1:
            bottom = max(bottom, cell.bottom)

    joined = rows[:1]
    for row in rows[1:]:
        if _is_overflow(row, joined[-1], size):
            joined[-1] += row
        else:
            joined.append(row)
    return joined


def _is_overflow(row: list[_Cell], above: list[_Cell], size: float) -> bool:
    """In a table that is drawn line by line, the rest of a wrapped cell stands on a line with little else."""
    is_close = min(cell.top for cell in row) - max(cell.bottom for cell in above) < 1.5 * size
    is_sparse = len(row) * 2 <= len({cell.first_column for cell in above})
    goes_on = all(cell.first_column > 0 or cell.spans[0].text[0].islower() for cell in row)
    return is_close and is_sparse and goes_on and not any(is_figure(cell.spans[0].text) for cell in row)


def _texts_of(row: list[_Cell], width: int) -> WrappedRow:
    texts: WrappedRow = [[] for _ in range(width)]
    is_header = len(row) > 1 and not any(kind_of(cell.spans[0].text) == "number" for cell in row)
    for cell in row:
        for column in range(cell.first_column, (cell.last_column if is_header else cell.first_column) + 1):
            texts[column] += [span.text for span in cell.spans]
    return texts

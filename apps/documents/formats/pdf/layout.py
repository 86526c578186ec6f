"""A page's reading order. Lines that share a gutter are either columns of prose, or a table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from more_itertools import partition, split_after

from apps.documents.formats.pdf.direction import reads_right_to_left
from apps.documents.formats.pdf.grids import Grid, grid_of
from apps.documents.formats.pdf.lines import WIDE_GAP, Line, Span, lines_of
from apps.documents.formats.pdf.ruled import ruled_grid
from apps.documents.formats.pdf.rules import Lattice
from apps.documents.formats.pdf.words import Word

#: A line of prose has at least this many characters, and a table's cell seldom has.
_LONG_SPAN = 25
#: Beyond this a page is a map or a drawing, and is read line by line.
_MOST_LINES = 500


@dataclass(frozen=True)
class Column:
    """Lines of prose that are read one after the other."""

    lines: list[Line]


@dataclass(frozen=True)
class _Gutter:
    x: float
    #: The range of the lines that leave the gutter free.
    start: int
    end: int
    #: How many of those lines have text on its emptier side.
    strength: int


def regions_on(lines: list[Line], lattices: list[Lattice]) -> Iterator[Column | Grid]:
    """Ruled tables are taken out first. Each is put back after the text that stands above it."""
    words = [word for line in lines for word in line.words]
    ruled = []
    for lattice in sorted(lattices, key=lambda each: each.horizontals[0].at):
        if grid := ruled_grid(lattice, words):
            taken = {word.start for line in grid.lines for word in line.words}
            words = [word for word in words if word.start not in taken]
            ruled.append(grid)
    if not ruled:
        yield from regions_of(lines)
        return

    anchors = {grid: _word_above(grid, words) for grid in ruled}

    def following(some: list[Line]) -> list[Grid]:
        return [grid for grid in ruled if any(word == anchors[grid] for line in some for word in line.words)]

    yield from (grid for grid in ruled if anchors[grid] is None)
    for region in regions_of(lines_of(words)):
        parts: Iterable[Column | Grid] = [region]
        if isinstance(region, Column):
            parts = map(Column, split_after(region.lines, lambda line: following([line])))
        for part in parts:
            yield part
            yield from following(part.lines)


def _word_above(grid: Grid, words: list[Word]) -> Word | None:
    """The nearest word above a table, in the table's own column of the page if that has one."""
    left = min(line.spans[0].left for line in grid.lines)
    right = max(line.spans[-1].right for line in grid.lines)
    above = [word for word in words if word.y < grid.lines[0].y]
    # A heading begins at the margin, which may be well to the left of a centred table.
    nearby = [word for word in above if word.left < right and word.right > left - (right - left) / 2]
    return max(nearby or above, key=lambda word: (round(word.y), word.left), default=None)


def regions_of(lines: list[Line]) -> Iterator[Column | Grid]:
    if not lines:
        return
    gutter = max(_gutters(lines), key=lambda each: (each.strength, each.end - each.start), default=None)
    if gutter is None or gutter.strength < 2:
        yield from _without_gutter(lines)
        return
    yield from regions_of(lines[: gutter.start])
    yield from _along_gutter(lines[gutter.start : gutter.end])
    yield from regions_of(lines[gutter.end :])


def _gutters(lines: list[Line]) -> Iterator[_Gutter]:
    if len(lines) > _MOST_LINES:
        return
    gap = WIDE_GAP * median(line.style.size for line in lines)
    margin = min(span.right for line in lines for span in line.spans)
    for x in sorted({int(span.left) for line in lines for span in line.spans if span.left - gap > margin}):
        is_free = [not any(span.left < x and span.right > x - gap for span in line.spans) for line in lines]
        for free, group in groupby(range(len(lines)), is_free.__getitem__):
            if free:
                positions = list(group)
                on_left = sum(lines[each].spans[0].left < x for each in positions)
                on_right = sum(lines[each].spans[-1].left >= x for each in positions)
                yield _Gutter(x, positions[0], positions[-1] + 1, min(on_left, on_right))


def _without_gutter(lines: list[Line]) -> Iterator[Column | Grid]:
    """A line with several wide gaps may be the last row of the table on the page before."""
    for is_row, group in groupby(lines, _is_lone_row):
        some = list(group)
        yield from [grid_of([line]) for line in some] if is_row else [Column(some)]


def _is_lone_row(line: Line) -> bool:
    gaps = [after.left - before.right for before, after in pairwise(line.spans)]
    return len(gaps) > 1 and max(gaps) > 2 * line.style.size and max(gaps) > 1.1 * min(gaps)


def _along_gutter(lines: list[Line]) -> Iterator[Column | Grid]:
    whole = [each for each in _gutters(lines) if each.end - each.start == len(lines) and each.strength]
    for gutter in sorted(whole, key=lambda each: -each.strength):
        left = [span for line in lines for span in line.spans if span.left < gutter.x]
        right = [span for line in lines for span in line.spans if span.left >= gutter.x]
        if _are_page_columns(left, right):
            for part in _in_reading_order(_words_of(left), _words_of(right)):
                yield from regions_of(lines_of(part))
            return
    yield from _tables_among(lines)


def _are_page_columns(left: list[Span], right: list[Span]) -> bool:
    """Whether two sides are columns of prose. A table's cells are short, stand in line, or are drawn row by row."""
    in_drawing_order = sorted([(span.start, True) for span in left] + [(span.start, False) for span in right])
    is_left = [side for _, side in in_drawing_order]
    changes_of_side = sum(one != other for one, other in pairwise(is_left))
    fewer = min(len(lines_of(_words_of(left))), len(lines_of(_words_of(right))))
    if changes_of_side <= max(2, fewer // 10):
        return (_is_wordy(left) and _is_wordy(right)) or not _stand_in_line(left, right)
    return changes_of_side > 1.5 * fewer and _runs_on(left) and _runs_on(right)


def _is_wordy(spans: list[Span]) -> bool:
    lengths = [len(span.text) for span in spans]
    return sum(length for length in lengths if length >= _LONG_SPAN) > 0.6 * sum(lengths)


def _runs_on(spans: list[Span]) -> bool:
    """Whether spans read as prose: many go on with the sentence of the line before."""
    return (
        _is_wordy(spans)
        and 0.3 * len(spans) < sum(span.text[0].islower() for span in spans[1:])
        and any(span.text.endswith(".") or ". " in span.text for span in spans)
    )


def _stand_in_line(left: list[Span], right: list[Span]) -> bool:
    heights = [{round(span.words[0].y) for span in side} for side in (left, right)]
    fewer, more = sorted(heights, key=len)
    return sum(bool({y - 1, y, y + 1} & more) for y in fewer) > 0.7 * len(fewer)


def _in_reading_order(left: list[Word], right: list[Word]) -> list[list[Word]]:
    is_right_above = max(word.y for word in right) < min(word.y for word in left)
    first, second = (right, left) if is_right_above or reads_right_to_left([*left, *right]) else (left, right)
    # A short heading beneath both columns leaves the gutter free, but is drawn after them.
    bottom, last_drawn = max(word.y for word in second), max(word.start for word in second)
    if first[0].start > last_drawn:
        return [first, second]
    column, beneath = partition(lambda word: word.y > bottom + word.style.size and word.start > last_drawn, first)
    return [list(column), second, list(beneath)]


def _words_of(spans: list[Span]) -> list[Word]:
    return [word for span in spans for word in span.words]


def _tables_among(lines: list[Line]) -> Iterator[Column | Grid]:
    """A short heading or caption leaves a gutter free too, and may stand between two tables."""
    rows = [line for line in lines if len(line.spans) > 1]
    row_height = median(after.y - before.y for before, after in pairwise(rows if len(rows) > 1 else lines))
    body = median(line.style.size for line in lines)
    groups = [[lines[0]]]
    for before, line in pairwise(lines):
        is_heading = any(len(each.spans) == 1 and each.style.size > 1.1 * body for each in (before, line))
        is_between_rows = len(before.spans) > 1 and len(line.spans) > 1
        is_apart = line.y - before.y > max((1.6 if is_between_rows else 1.2) * row_height, 2 * body)
        if is_heading or is_apart:
            groups.append([])
        groups[-1].append(line)
    for group in groups:
        yield from _trimmed_table(group)


def _trimmed_table(lines: list[Line]) -> Iterator[Column | Grid]:
    rows = [position for position, line in enumerate(lines) if len(line.spans) > 1]
    if len(rows) < 2:
        yield from _without_gutter(lines)
        return
    start, end = rows[0], rows[-1] + 1
    left_edge = min(lines[row].spans[0].right for row in rows)
    first_drawn = min(span.start for row in rows for span in lines[row].spans)
    last_drawn = max(span.start for row in rows for span in lines[row].spans)

    def belongs(line: Line, neighbour: Line) -> bool:
        """A line of a wrapped cell is drawn among the others, or is close by and not at the margin."""
        distance = abs(line.y - neighbour.y) / line.style.size
        is_inside = first_drawn < line.spans[0].start < last_drawn or line.spans[0].left > left_edge
        return distance < (1.7 if is_inside else 1)

    while start and belongs(lines[start - 1], lines[start]):
        start -= 1
    while end < len(lines) and belongs(lines[end], lines[end - 1]):
        end += 1
    yield from _without_gutter(lines[:start])
    grid = grid_of(lines[start:end])
    yield grid if grid.is_mostly_filled else Column(lines[start:end])
    yield from _without_gutter(lines[end:])

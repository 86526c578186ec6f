"""The cells of a table whose rules are drawn."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from apps.documents.formats.headers import is_figure
from apps.documents.formats.pdf.grids import Grid, rows_between
from apps.documents.formats.pdf.lines import Line, lines_of
from apps.documents.formats.pdf.rules import Lattice, is_ruled
from apps.documents.formats.pdf.words import Word

#: A cell with more lines than this is a frame around a page's text.
_MOST_LINES_OF_PROSE = 25
#: With no more bands than a header, a body and a total, the rows have no rules between them.
_FEW_BANDS = 3

Place = tuple[int, int]


def ruled_grid(lattice: Lattice, words: list[Word]) -> Grid | None:
    xs = sorted({rule.at for rule in lattice.verticals})
    ys = sorted({rule.at for rule in lattice.horizontals})
    inside = [word for word in words if xs[0] < (word.left + word.right) / 2 < xs[-1] and ys[0] < word.y < ys[-1]]
    owners = _owners(lattice, xs, ys)
    by_cell: defaultdict[Place, list[Word]] = defaultdict(list)
    for word in inside:
        by_cell[owners[bisect(ys, word.y) - 1, bisect(xs, (word.left + word.right) / 2) - 1]].append(word)
    cells = {place: lines_of(held) for place, held in by_cell.items()}
    if not cells or any(map(_is_page_of_prose, cells.values())) or _lacks_rules(cells.values()):
        return None

    # A band or a strip where no text begins is the edge of a merged cell, or empty.
    bands, strips = (sorted(set(starts)) for starts in zip(*cells, strict=True))
    borders = [xs[strip] for strip in strips[1:]]
    rows = []
    for band in bands:
        places = [owners[band, strip] for strip in strips]
        own = [cells.get(place, []) for place in dict.fromkeys(places) if place[0] == band]
        if _holds_several_rows(own, may_be_body=len(bands) <= _FEW_BANDS and band != bands[0]):
            held = [word for lines in own for line in lines for word in line.words]
            rows += rows_between(borders, lines_of(held))
        elif len(set(places)) == 1:  # A title, or the name of a group of rows.
            rows.append([[line.text for line in own[0]], *([] for _ in strips[1:])])
        else:
            rows.append([[line.text for line in cells.get(place, [])] for place in places])
    grid = Grid.of(rows, lines_of(inside), borders)
    return grid if grid.is_mostly_filled else None


def _owners(lattice: Lattice, xs: list[float], ys: list[float]) -> dict[Place, Place]:
    """For each place between the rules, the top left place of the cell that covers it."""
    owners: dict[Place, Place] = {}
    for band, (top, bottom) in enumerate(pairwise(ys)):
        for strip, (left, right) in enumerate(pairwise(xs)):
            if strip and not is_ruled(lattice.verticals, left, (top + bottom) / 2):
                owners[band, strip] = owners[band, strip - 1]
            elif band and not is_ruled(lattice.horizontals, top, (left + right) / 2):
                owners[band, strip] = owners[band - 1, strip]
            else:
                owners[band, strip] = band, strip
    return owners


def _is_page_of_prose(lines: list[Line]) -> bool:
    return sum(len(line.words) > 6 for line in lines) > _MOST_LINES_OF_PROSE


def _lacks_rules(cells: Iterable[list[Line]]) -> bool:
    """Where only groups of columns are ruled, a line within the rules has several cells."""
    return sum(len(line.spans) > 2 for lines in cells for line in lines) > 1


def _holds_several_rows(cells: list[list[Line]], *, may_be_body: bool) -> bool:
    stacks = [lines for lines in cells if len(lines) > 1]
    has_stacked_figures = any(all(is_figure(line.text) for line in lines) for lines in stacks)
    is_wrapped = any(line.text[0].islower() > lines[0].text[0].islower() for lines in stacks for line in lines)
    are_even = len(set(map(len, cells))) == 1
    return len(stacks) > 1 and (has_stacked_figures or (may_be_body and are_even and not is_wrapped))

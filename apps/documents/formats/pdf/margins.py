"""Running headers, footers and page numbers, which would stand in the middle of a sentence that crosses a page."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from apps.documents.formats.pdf.lines import Line

_PAGE_NUMBER = re.compile(r"[-\u2013 ]*(page |p\. ?)?(\d{1,4}|[ivx]{1,5})( ?(of|/) ?\d+)?[-\u2013 ]*", re.IGNORECASE)
_DIGITS = re.compile(r"[\d\s]+")
#: The share of a page's height at its top and at its bottom.
_MARGIN = 0.18
_EDGE = 0.07
_MOST_LINES = 2


def lines_in_margins(lines: list[Line], page_height: float) -> list[Line]:
    """The first and last lines, where a gap sets them off from the others."""
    pitches = [after.y - before.y for before, after in pairwise(lines) if after.y - before.y < 3.5 * before.style.size]
    usual_pitch = median_low(pitches) if len(pitches) > 2 else 0
    found: list[Line] = []
    for inwards in (lines, lines[::-1]):
        for count in range(min(_MOST_LINES, len(lines) - 1), 0, -1):
            inner, body = inwards[count - 1], inwards[count]
            is_near_edge = min(inner.y, page_height - inner.y) < _MARGIN * page_height
            if is_near_edge and abs(body.y - inner.y) > max(1.7 * inner.style.size, 1.3 * usual_pitch):
                found += inwards[:count]
                break
    return list(dict.fromkeys(found))


def stands_aside(line: Line, page_height: float, body_size: float) -> bool:
    """Whether a line in a margin looks like a footnote, header or footer, even if no page nearby repeats it."""
    is_at_edge = min(line.y, page_height - line.y) < _EDGE * page_height
    is_small = line.style.size < 0.95 * body_size
    return (is_small or (is_at_edge and line.style.size <= body_size)) and not line.text[0].islower()


def is_page_number(line: Line) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(line.text))


def is_running(line: Line, on_other_pages: Sequence[Line]) -> bool:
    """Whether a page nearby has a line with the same words at the same height."""
    wording = _DIGITS.sub("", line.text)
    return any(abs(other.y - line.y) < 2 and _DIGITS.sub("", other.text) == wording for other in on_other_pages)

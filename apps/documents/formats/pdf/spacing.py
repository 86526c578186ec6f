"""Where a line's words begin and end. PDFium infers a space from a gap, and is misled by tight or spaced-out type."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import Any

from pypdfium2 import raw as pdfium

from apps.documents.formats.pdf.frame import Frame

#: A word, as the places of its characters in the page's text.
Places = Sequence[int]

WORD = re.compile(r"[^\s\x00-\x1f\ufffe]+\x02?")
_SPACE = re.compile(" ")
_LEFT_TO_RIGHT = re.compile(r"[ -~\xa1-\u052f\u2010-\u2027]+\x02?")
#: In font sizes, beyond the usual gap between a line's letters.
_SURELY_A_SPACE, _HARDLY_A_SPACE = 0.1, 0.05
_WIDEST_LETTER_SPACING = 0.4


def is_unbroken_prose(text_page: Any, line: re.Match[str]) -> bool:
    """Whether a long line is drawn in one piece with its own spaces.

    It then has no gaps, so its words need no positions.
    """
    is_long = line[0].count(" ") > 5 and "  " not in line[0] and _LEFT_TO_RIGHT.fullmatch(line[0])
    return bool(is_long) and _pieces(text_page, line) == 1 and not any(_are_inferred(text_page, line))


def words_in(text_page: Any, line: re.Match[str], frame: Frame, size: float) -> list[Places]:
    as_pdfium_has_them = [range(*word.span()) for word in WORD.finditer(line.string, *line.span())]
    are_inferred = _are_inferred(text_page, line)
    has_drawn_spaces = not all(are_inferred)
    is_in_doubt = any(are_inferred) if has_drawn_spaces else _pieces(text_page, line) > 1
    is_mostly_letters = sum(map(str.isalpha, line[0])) > 0.4 * len(line[0])
    if not (is_in_doubt and is_mostly_letters and _LEFT_TO_RIGHT.fullmatch(line[0])):
        return list(as_pdfium_has_them)

    places = [place for word in as_pdfium_has_them for place in word]
    boxes = [frame.box(text_page, place) for place in places]
    gaps = [max(after[0] - before[1], before[0] - after[1]) for before, after in pairwise(boxes)]
    usual = max(median(gaps or [0]), 0)
    usual = usual if usual < _WIDEST_LETTER_SPACING * size else 0
    words = [places[:1]]
    for (before, place), gap in zip(pairwise(places), gaps, strict=True):
        if place == before + 1:
            is_apart = gap > usual + _SURELY_A_SPACE * size
        else:
            is_drawn = not pdfium.FPDFText_IsGenerated(text_page, before + 1)
            is_hidden = usual < _HARDLY_A_SPACE * size and may_overhang(line.string[before], line.string[place])
            is_apart = is_drawn or is_hidden or gap > usual + _HARDLY_A_SPACE * size
        if is_apart:
            words.append([])
        words[-1].append(place)
    return list(words)


def may_overhang(before: str, after: str) -> bool:
    """In italics, these letters reach over the space beside them."""
    return before == "f" or after in "fj"


def _pieces(text_page: Any, line: re.Match[str]) -> int:
    return int(pdfium.FPDFText_CountRects(text_page, line.start(), len(line[0])))


def _are_inferred(text_page: Any, line: re.Match[str]) -> list[int]:
    return [
        pdfium.FPDFText_IsGenerated(text_page, space.start()) for space in _SPACE.finditer(line.string, *line.span())
    ]

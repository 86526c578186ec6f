"""Words as the eye groups them: into lines, and a line into spans with wide gaps between."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from operator import attrgetter

import regex
from more_itertools import split_when

from apps.documents.formats.pdf.direction import (
    has_right_to_left,
    in_reading_order,
    reads_right_to_left,
    with_brackets_righted,
)
from apps.documents.formats.pdf.spacing import may_overhang
from apps.documents.formats.pdf.words import Word

#: In font sizes. A space is at most 0.6, and a gutter between columns at least 1.
WIDE_GAP = 0.8
LIST_MARKER = re.compile(r"[•◦▪■●○‣·*\u2013\uf000-\uf8ff-]|\(?\w{1,3}\)|\d{1,3}\.|[a-z]\.|\d{1,2}(\.\d{1,2})+\.")
_CLAUSE_NUMBER = re.compile(r"\d{1,2}(\.\d{1,2})+")
_LETTER = regex.compile(r"\p{L}")


@dataclass(eq=False)
class Span:
    #: From left to right.
    words: list[Word]

    def __post_init__(self) -> None:
        self.left = self.words[0].left
        self.right = max(word.right for word in self.words)
        self.start = min(word.start for word in self.words)

    @cached_property
    def text(self) -> str:
        is_mixed = any(has_right_to_left(word.text) for word in self.words)
        words = in_reading_order(self.words) if is_mixed else self.words
        pieces = [words[0].text]
        for before, word in pairwise(words):
            pieces.append(word.text if _is_one_word(before, word) else f" {word.text}")
        return with_brackets_righted("".join(pieces)) if is_mixed else "".join(pieces)


@dataclass(eq=False)
class Line:
    #: From left to right.
    spans: list[Span]

    def __post_init__(self) -> None:
        self.words = [word for span in self.spans for word in span.words]
        longest = max(self.words, key=lambda word: len(word.text))
        self.y, self.style = longest.y, longest.style

    @property
    def width(self) -> float:
        return self.spans[-1].right - self.spans[0].left

    @cached_property
    def text(self) -> str:
        texts = [span.text for span in self.spans]
        return " ".join(reversed(texts) if len(texts) > 1 and reads_right_to_left(self.words) else texts)


def lines_of(words: Iterable[Word]) -> list[Line]:
    """Group words into lines, from the top of the page down."""
    rows: list[list[Word]] = []
    for word in sorted(words, key=attrgetter("y")):
        if rows and word.y - rows[-1][0].y < 0.4 * min(word.style.size, rows[-1][0].style.size):
            rows[-1].append(word)
        else:
            rows.append([word])
    return [Line(_spans_of(sorted(row, key=attrgetter("left")))) for row in rows]


def _is_one_word(before: Word, after: Word) -> bool:
    """PDFium infers a space after a superscript, and between letters on a page that it takes for vertical."""
    if before.has_space or may_overhang(before.text[-1], after.text[0]):
        return False
    return abs(max(after.left - before.right, before.left - after.right)) < 0.07 * after.style.size


def _with_signs_attached(words: list[Word]) -> list[Word]:
    """Accounts set a currency's sign at the left of its cell, and the figure at the right."""
    attached = words[:1]
    for word in words[1:]:
        sign = attached[-1]
        is_leading = len(attached) == 1 or sign.left - attached[-2].right > WIDE_GAP * sign.style.size
        if sign.text in ("$", "€", "£") and is_leading and word.text.lstrip("(-")[:1].isdecimal():
            attached[-1] = replace(word, text=sign.text + word.text, left=sign.left, start=min(sign.start, word.start))
        else:
            attached.append(word)
    return attached


def _spans_of(words: list[Word]) -> list[Span]:
    words = _with_signs_attached(words)
    groups = list(split_when(words, lambda one, other: other.left - one.right > WIDE_GAP * one.style.size))
    # The gap after a bullet must not be taken for a gap between a table's columns.
    if len(groups) == 2 and _is_marker(groups[0]) and _LETTER.search(groups[1][0].text):
        return [Span(words)]
    return [Span(group) for group in groups]


def _is_marker(words: list[Word]) -> bool:
    return len(words) == 1 and bool(LIST_MARKER.fullmatch(words[0].text) or _CLAUSE_NUMBER.fullmatch(words[0].text))

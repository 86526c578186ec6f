"""Showing what matched a query and what a change did. Each gives pieces of text, which the template escapes."""

import operator
import re
from difflib import SequenceMatcher
from itertools import takewhile
from typing import NamedTuple

from apps.index.statements import tokens_of
from apps.index.terms import query_words, stored_words

_EXCERPT, _LEAD_IN, _SEARCHED = 360, 80, 20_000
_UNCHANGED_SHOWN = 200
_MOST_WORDS_COMPARED = 1500  # Comparing is quadratic.
_CUT = "\N{HORIZONTAL ELLIPSIS}"


class Piece(NamedTuple):
    text: str
    #: The element that it stands in: mark, del, ins or none.
    tag: str = ""


def excerpt(text: str, query: str = "") -> list[Piece]:
    """The part around the first word that the query matches."""
    wanted = {term for word in query_words(query) for term in word.terms}
    words = stored_words(text[:_SEARCHED] if wanted else "")
    first = next((word.start for word in words if wanted.intersection(word.terms)), 0)
    start = 0 if first < _EXCERPT - _LEAD_IN else first - _LEAD_IN
    shown = text[start : start + _EXCERPT]

    pieces, position = [Piece(_CUT * bool(start))], 0
    for word in sorted(stored_words(shown if wanted else "")):
        if word.end > position and wanted.intersection(word.terms):
            pieces += [Piece(shown[position : word.start]), Piece(shown[max(position, word.start) : word.end], "mark")]
            position = word.end
    return [*pieces, Piece(shown[position:] + _CUT * (start + _EXCERPT < len(text)))]


def changes(before: str, after: str) -> list[Piece]:
    """Word by word, with long unchanged stretches cut short."""
    old, new = (re.findall(r"\w+|\s+|.", text) for text in (before, after))
    same_start = _count_same(old, new)
    same_end = _count_same(old[same_start:][::-1], new[same_start:][::-1])
    start, end = old[:same_start], old[len(old) - same_end :]
    old, new = old[same_start : len(old) - same_end], new[same_start : len(new) - same_end]

    is_comparable = max(len(old), len(new)) <= _MOST_WORDS_COMPARED
    steps = SequenceMatcher(None, old, new).get_opcodes() if is_comparable else [("replace", 0, len(old), 0, len(new))]
    pieces = [_unchanged(start)]
    for step, old_start, old_end, new_start, new_end in steps:
        removed, added = old[old_start:old_end], new[new_start:new_end]
        changed = [Piece("".join(removed), "del"), Piece("".join(added), "ins")]
        pieces += [_unchanged(added)] if step == "equal" else changed
    return [piece for piece in [*pieces, _unchanged(end)] if piece.text]


def departures(other: str, text: str) -> list[Piece]:
    """The whole text, with what it adds or has moved marked, and what it lacks of the other struck out in its place."""
    old, new = tokens_of(other), tokens_of(text)
    if max(len(old), len(new)) > _MOST_WORDS_COMPARED:
        return changes(other, text)
    matcher = SequenceMatcher(None, [token.form for token in old], [token.form for token in new], autojunk=False)
    pieces, position = [], 0
    for step, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if step == "equal":
            continue
        missing, added = old[old_start:old_end], new[new_start:new_end]
        start = max(position, new[new_start].start if new_start < len(new) else len(text))
        end = added[-1].end if added else start
        pieces.append(Piece(text[position:start]))
        if missing:
            pieces += [Piece(" " * (start == len(text))), Piece(other[missing[0].start : missing[-1].end], "del")]
            pieces.append(Piece(" "))
        pieces.append(Piece(text[start:end], "mark"))
        position = max(start, end)
    return [piece for piece in [*pieces, Piece(text[position:])] if piece.text]


def _count_same(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, old, new)))


def _unchanged(words: list[str]) -> Piece:
    text = "".join(words)
    is_short = len(text) <= 3 * _UNCHANGED_SHOWN
    return Piece(text if is_short else f"{text[:_UNCHANGED_SHOWN]} {_CUT} {text[-_UNCHANGED_SHOWN:]}")

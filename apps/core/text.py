"""Folding: the forms in which two texts count as the same."""

import re
import unicodedata
from typing import NamedTuple

# Latin, Greek and Cyrillic accents, and the optional vowel points of Hebrew and Arabic.
# Marks in other scripts, such as Devanagari's, are letters of the word and stay.
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_STROKED_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\N{LATIN SMALL LETTER DOTLESS I}": "i", "æ": "ae", "œ": "oe"}
)

#: What Postgres cannot hold in a text.
UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


class Span(NamedTuple):
    """Characters of a text, as in a slice."""

    start: int
    end: int


def storable(text: str) -> str:
    """Drop what Postgres cannot hold, from a model's or a file's text, which no writer can be asked to correct."""
    return UNSTORABLE.sub("", text)


def fold_case(text: str) -> str:
    """Ignore case and spacing."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().split())


def fold_accents(text: str) -> str:
    """Ignore case, accents, ligatures and character width."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_STROKED_LETTERS)

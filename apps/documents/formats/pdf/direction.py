"""Right-to-left text, from the order in which its words stand to the order in which they are read."""

import re
from collections.abc import Iterable

import regex

from apps.documents.formats.pdf.words import Word

_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LETTER = regex.compile(r"\p{L}")
_MIRRORED = str.maketrans("()[]", ")(][")


def reads_right_to_left(words: Iterable[Word]) -> bool:
    text = "".join(word.text for word in words)
    return not text.isascii() and len(_RIGHT_TO_LEFT.findall(text)) * 2 > len(_LETTER.findall(text))


def has_right_to_left(text: str) -> bool:
    return not text.isascii() and bool(_RIGHT_TO_LEFT.search(text))


def in_reading_order(from_left: list[Word]) -> list[Word]:
    """A run of words in the other direction, such as a product's name, keeps its own order."""
    directions = "".join(map(_direction, from_left))
    lettered = directions.replace("-", "")
    is_mirrored = reads_right_to_left(from_left) or lettered[0] == lettered[-1] == "R"
    words = list(from_left)
    for run in re.finditer("L[L-]*L|L-?" if is_mirrored else "R([R-]*R)?", directions):
        words[run.start() : run.end()] = words[run.start() : run.end()][::-1]
    return words[::-1] if is_mirrored else words


def with_brackets_righted(text: str) -> str:
    """A bracket is drawn mirrored, and some files name it by its shape."""
    first = re.search(r"[][()]", text)
    return text.translate(_MIRRORED) if first and first[0] in ")]" and re.search(r"(?<!\S)[])]", text) else text


def _direction(word: Word) -> str:
    if has_right_to_left(word.text):
        return "R"
    return "L" if _LETTER.search(word.text) else "-"

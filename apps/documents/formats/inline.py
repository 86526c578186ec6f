"""Running text as plain text, with what its formatting adds to its meaning."""

import re
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from apps.documents.formats.blocks import Omission

TICKED, UNTICKED = "\N{BALLOT BOX WITH X}", "\N{BALLOT BOX}"

_FIGURES = "0123456789+-\N{MINUS SIGN}=()"
_RAISED = str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎")
#: These read the same on the line: an ordinal's ending, a mark such as ®, and a reference such as [1].
_NEEDS_NO_MARK = re.compile(r"st|nd|rd|th|er|re|e|ème|o|TM|[^\w+=-]+|\[.*\]")


class Marks(NamedTuple):
    is_struck: bool = False
    #: 1 for raised, and -1 for lowered.
    shift: int = 0


PLAIN = Marks()


class LeftOut:
    """Notes the sorts of content that a reader passes over, so that each gets one warning."""

    def __init__(self) -> None:
        self._sorts: dict[str, None] = {}

    def add(self, sort: str) -> None:
        self._sorts[sort] = None

    def omissions(self) -> list[Omission]:
        return [Omission(f"Left out: {sort}.") for sort in self._sorts]


def joined(runs: Iterable[tuple[str, Marks]]) -> str:
    """A program may cut a word into several runs, so those with the same marks are marked as one."""
    pieces: list[str] = []
    follows_struck = False
    for marks, alike in groupby((run for run in runs if run[0]), lambda run: run[1]):
        text = shifted("".join(text for text, _ in alike), marks.shift)
        is_struck = marks.is_struck and bool(text.strip())
        if is_struck:
            text = struck(text)
        if pieces and (is_struck or follows_struck) and not pieces[-1][-1].isspace() and _begins_a_word(text):
            pieces.append(" ")  # A space keeps a crossed-out price apart from the new one.
        pieces.append(text)
        follows_struck = is_struck
    return "".join(pieces)


def struck(text: str) -> str:
    """Text that is crossed out, as Markdown writes it."""
    return text.replace(text.strip(), f"~~{text.strip()}~~", 1) if text.strip() else text


def raised(figures: str) -> str:
    return figures.translate(_RAISED)


def shifted(text: str, shift: int) -> str:
    """Raised or lowered text, so that 10² does not become 102, nor 2^n become 2n."""
    core = text.strip()
    if not (shift and core) or (shift > 0 and _NEEDS_NO_MARK.fullmatch(core)):
        return text
    if set(core) <= set(f"{_FIGURES}, "):
        return raised(text) if shift > 0 else text.translate(_LOWERED)
    return text.replace(core, ("^" if shift > 0 else "_") + (core if len(core) == 1 else f"({core})"), 1)


def bracketed(term: str) -> str:
    """A term of a formula, in brackets unless it is one number or one name."""
    return term if re.fullmatch(r"[\d.]*|[^\W\d]\w*|\([^()]*\)", term) else f"({term})"


def set_apart(term: str, before: str, after: str, *, is_fraction: bool) -> str:
    """On one line, a/b followed by c would read as a/bc, and 1 followed by 1/2 as 11/2."""
    follows_a_factor = before[-1:].isalnum() or before.endswith(")")
    runs_on = after[:1].isalnum() or (is_fraction and (follows_a_factor or after.startswith(("(", "\N{SQUARE ROOT}"))))
    return f"({term})" if runs_on else term


def _begins_a_word(text: str) -> bool:
    return not text[0].isspace() and text[0] not in ".,;:!?)"

"""Lines back into the paragraphs and headings that they were set from."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from statistics import median_low

import regex
from more_itertools import split_when

from apps.core import limits
from apps.documents.formats.blocks import Heading, Paragraph
from apps.documents.formats.pdf.lines import LIST_MARKER, Line
from apps.documents.formats.pdf.words import LINE_END_HYPHEN, Style, Word

SENTENCE_END = re.compile(r"[.!?:。！？؟।][\"'”’)\]]*$")  # noqa: RUF001
_BROKEN_WORD = re.compile(rf"(?<![\w-])([\w-]*){LINE_END_HYPHEN}(\w*)")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\uff00-\uffef]")
#: Words that begin English compounds, unless what follows is only an ending.
_COMPOUND = re.compile(
    r"(self|non|well|long|short|part|full|half|first|third|high|low|cross|real|one|two|three)-"
    r"(?!(ly|er|est\b|ed\b|en(ed|ing)?\b|ing|ish|less|ness|ner|age|ity|ize|ise|ist|i[azs]"
    r"|sense|light|way|cut|fall|list|self|come)|$)",
    re.IGNORECASE,
)
_PUNCTUATION = ".,;:!?\"'()[]“”"
_LONGEST_BOLD_HEADING = 80


class Prose:
    """Learns a document's usual type and its words as the pages go by."""

    def __init__(self) -> None:
        self._styles: Counter[Style] = Counter()
        self._vocabulary: set[str] = set()

    def learn(self, words: list[Word]) -> None:
        for word in words:
            self._styles[word.style] += len(word.text)
        text = " ".join(word.text for word in words).lower()
        # The second half of a word that was broken at a line's end is not counted as a word.
        whole_words = set(text.replace(f"{LINE_END_HYPHEN} ", LINE_END_HYPHEN).split())
        self._vocabulary.update(word.strip(_PUNCTUATION) for word in whole_words)

    @property
    def body_style(self) -> Style:
        return max(self._styles, key=self._styles.__getitem__)

    def blocks_of(self, lines: list[Line]) -> Iterator[Heading | Paragraph]:
        pitch = median_low([after.y - before.y for before, after in pairwise(lines)] or [0])
        widest = max(line.width for line in lines)

        def is_break(before: Line, after: Line) -> bool:
            size = before.style.size
            is_apart = after.y - before.y > max(min(1.3 * pitch, 2.6 * size), 1.4 * size)
            return is_apart or self._heading_level(before) != self._heading_level(after)

        for group in split_when(lines, is_break):
            text = group[0].text
            for before, line in pairwise(group):
                text += _separator(before, line, widest) + line.text
            level = self._heading_level(group[0])
            if level is not None and _reads_as_heading(text):
                yield Heading(level, " ".join(self.mended(text).split()))
            else:
                yield Paragraph(text)

    def unwrapped(self, lines: Iterable[str]) -> str:
        text = ""
        for line in lines:
            text += space_between(text, line) + line
        return self.mended(text)

    def mended(self, text: str) -> str:
        """Joins the words that were broken at a line's end."""
        return _BROKEN_WORD.sub(self._whole_word, text) if LINE_END_HYPHEN in text else text

    def _whole_word(self, match: re.Match[str]) -> str:
        """The hyphen stays where the word seems to have one of its own, as "part-time" does."""
        head, tail = match.groups()
        joined, hyphenated = head + tail, f"{head}-{tail}"
        if joined.lower() in self._vocabulary:
            return joined
        if tail == "and":  # As in "pre- and post-war".
            return f"{head}- and"
        is_one_word = tail[:1].islower() or (joined.isupper() and joined.isalpha())
        is_compound = "-" in head or hyphenated.lower() in self._vocabulary or _COMPOUND.match(hyphenated)
        return joined if is_one_word and not is_compound else hyphenated

    def _heading_level(self, line: Line) -> float | None:
        """A line's level as a heading, which is lower for larger type. None for body text."""
        style, body = line.style, self.body_style
        is_bold = (
            style.is_bold and not body.is_bold and style.size >= body.size and len(line.text) < _LONGEST_BOLD_HEADING
        )
        return -style.size if style.size > 1.15 * body.size or is_bold else None


def space_between(before: str, after: str) -> str:
    is_broken = before.endswith(LINE_END_HYPHEN) or (before.endswith("-") and before[-2:-1].isalnum())
    is_unspaced = _UNSPACED.match(before[-1:]) and _UNSPACED.match(after)
    return "" if not before or is_broken or is_unspaced else " "


def _separator(before: Line, after: Line, widest: float) -> str:
    """A line that was only wrapped is joined to the next, so that no chunk ends in the middle of a sentence."""
    is_long = before.width > 12 * before.style.size
    is_wrapped = is_long and (before.width > 0.7 * widest or after.text[0].islower())
    is_item = LIST_MARKER.fullmatch(after.text.partition(" ")[0])
    goes_on = is_wrapped and not is_item and not SENTENCE_END.search(before.text)
    return space_between(before.text, after.text) if goes_on or before.text.endswith(LINE_END_HYPHEN) else "\n"


def _reads_as_heading(text: str) -> bool:
    return len(text) <= limits.NAME_CHARACTERS and any(map(str.isalpha, text)) and not text.endswith((".", ","))

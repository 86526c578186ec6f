"""A page's words and where they stand. PDFium finds the spaces and the order of right-to-left text."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import repeat
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw as pdfium

from apps.documents.formats.inline import raised
from apps.documents.formats.pdf.frame import Frame
from apps.documents.formats.pdf.rules import Lattice, lattices_on
from apps.documents.formats.pdf.spacing import WORD, is_unbroken_prose, words_in

#: Stands for a hyphen at the end of a line, which may or may not be part of the word.
LINE_END_HYPHEN = "\x02"

_LINE = re.compile(r"[^\s\x00-\x1f\ufffe](?:[^\r\n\x02]*[^\s\x00-\x1f])?\x02?")
#: Ligatures, and the shapes that fonts use for Arabic and Han. NFKC on all the text would also turn 10² into 102.
_PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]+")
_ARABIC = re.compile("[\u0621-\u065f\u0671-\u06d3\ufb50-\ufdff\ufe70-\ufefc]{2,}")
_ALEF_LAM = re.compile("[\u0622\u0623\u0625\u0627]\u0644")
_BOLD = re.compile(rb"bold|black|heavy|CMBX", re.IGNORECASE)
_DEGREES_OF_SKEW = 5
#: In font sizes: how far above its line a superscript stands.
_RAISED_BY = 0.15


class Style(NamedTuple):
    size: float
    is_bold: bool


@dataclass(slots=True)
class Word:
    """A word, or a whole line of plain prose."""

    text: str
    left: float
    right: float
    #: The height of its line's middle.
    y: float
    style: Style
    #: Its first and last character's place in the order of drawing.
    start: int
    end: int
    #: The file draws a space after it, where for other words PDFium infers one from a gap.
    has_space: bool


@dataclass
class Page:
    words: list[Word]
    #: Text at another angle, such as a stamp or a label along an axis.
    slanted: list[str]
    height: float
    lattices: list[Lattice]


def read_page(page: pypdfium2.PdfPage) -> Page:
    text_page = page.get_textpage()
    handle = text_page.raw
    lines = list(_LINE.finditer(_characters_of(text_page)))
    angles = [_angle(handle, line.start()) for line in lines]
    amounts: Counter[int] = Counter()
    for line, angle in zip(lines, angles, strict=True):
        amounts[round(angle / 90) % 4] += len(line[0])
    turns = max(amounts, key=amounts.__getitem__, default=0)

    frame = Frame(page, turns)
    read = Page([], [], frame.height, lattices_on(page, frame))
    for line, angle in zip(lines, angles, strict=True):
        if abs((angle - turns * 90 + 180) % 360 - 180) > _DEGREES_OF_SKEW:
            read.slanted.append(_plain(" ".join(WORD.findall(line[0]))).replace(LINE_END_HYPHEN, "-"))
        else:
            read.words += _placed(handle, line, frame, is_whole=not read.lattices and is_unbroken_prose(handle, line))
    return read


def _characters_of(text_page: pypdfium2.PdfTextPage) -> str:
    """A page's characters, indexed as their boxes are. PDFium's whole text can omit some, which shifts the rest."""
    whole: str = text_page.get_text_range()
    if len(whole) == text_page.count_chars():
        return whole.replace("\ufffe", LINE_END_HYPHEN)
    return "".join(map(chr, map(pdfium.FPDFText_GetUnicode, repeat(text_page.raw), range(text_page.count_chars()))))


def _placed(handle: Any, line: re.Match[str], frame: Frame, *, is_whole: bool) -> list[Word]:
    # The first word may be a bullet, and the last a footnote's mark.
    typical = line.start() + line[0].find(max(line[0].split(), key=len))
    line_y = frame.box(handle, typical)[2]
    style = _style(handle, typical)
    if style.is_bold and not all(_style(handle, end).is_bold for end in (line.start(), line.end() - 1)):
        style = style._replace(is_bold=False)
    words = []
    for places in [range(*line.span())] if is_whole else words_in(handle, line, frame, style.size):
        start, end = places[0], places[-1]
        text = line.string[start : end + 1] if is_whole else line.string[start : end + 1].replace(" ", "")
        first, last = frame.box(handle, start), frame.box(handle, end)
        # PDFium can take a wrapped cell's second line for the rest of its neighbour's.
        is_on_line = abs(first[2] - line_y) < style.size / 2
        y = line_y if is_on_line else first[2]
        if text[-1].isdecimal() and last[2] < y - _RAISED_BY * style.size:
            above = frame.baseline(handle, typical if is_on_line else start) - _RAISED_BY * style.size
            are_raised = (frame.baseline(handle, place) < above for place in places)
            text = "".join(
                raised(each) if is_raised else each for each, is_raised in zip(text, are_raised, strict=True)
            )
        if not text.isascii():
            text = _plain(_ARABIC.sub(partial(_in_reading_order, handle, frame, start), text))
        has_space = pdfium.FPDFText_IsGenerated(handle, end + 1) == 0
        words.append(Word(text, min(first[0], last[0]), max(first[1], last[1]), y, style, start, end, has_space))
    return words


def _in_reading_order(handle: Any, frame: Frame, word_start: int, letters: re.Match[str]) -> str:
    """PDFium reverses the two letters of an Arabic ligature, and some whole words that a browser has printed."""
    lefts = [round(frame.box(handle, word_start + index)[0], 1) for index in range(*letters.span())]
    if lefts[0] < lefts[-1]:
        return letters[0][::-1]
    return _ALEF_LAM.sub(
        lambda pair: pair[0][::-1] if len(set(lefts[slice(*pair.span())])) == 1 else pair[0], letters[0]
    )


def _matrix(handle: Any, index: int) -> Any:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFText_GetMatrix(handle, index, matrix)
    return matrix


def _angle(handle: Any, index: int) -> float:
    matrix = _matrix(handle, index)
    return math.degrees(math.atan2(matrix.b, matrix.a))


def _style(handle: Any, index: int) -> Style:
    matrix = _matrix(handle, index)
    size = abs(pdfium.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
    font = ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetFontInfo(handle, index, font, len(font), None)
    return Style(max(round(size, 1), 1), bool(_BOLD.search(font.value)))


def _plain(text: str) -> str:
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    return _PRESENTATION_FORMS.sub(lambda forms: unicodedata.normalize("NFKC", forms[0]), paired)

"""PDFs, page by page, with what a page break cut in two put together again."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import IO

import pypdfium2
from more_itertools import consecutive_groups, stagger
from pypdf import PdfReader

from apps.core.errors import Invalid
from apps.documents.formats import headers
from apps.documents.formats.blocks import Block, Heading, Omission, Paragraph, Part, Table, Title
from apps.documents.formats.pdf import margins
from apps.documents.formats.pdf.grids import Grid, grid_of
from apps.documents.formats.pdf.layout import Column, regions_on
from apps.documents.formats.pdf.lines import Line, lines_of
from apps.documents.formats.pdf.opening import form_values, open_pdf
from apps.documents.formats.pdf.prose import SENTENCE_END, Prose, space_between
from apps.documents.formats.pdf.words import Page, read_page
from apps.documents.formats.tables import table_in_text

_FIRST_SENTENCE = re.compile(r".*?([.!?][\"'”’)]*(?=\s)|[。！？]|$)", re.MULTILINE)  # noqa: RUF001
_MOST_WORDS_OF_A_STAMP = 20
#: What programs put in place of a title.
_UNTITLED = re.compile(r"\(?(untitled|anonymous|unspecified|about:blank)\b.*", re.IGNORECASE)


@dataclass
class _Sheet:
    """A page whose lines are found, but not yet read."""

    page: Page
    lines: list[Line]
    in_margins: list[Line]
    form_values: list[str]
    #: It is one picture with a few words on it, as a scanner stamps them.
    is_stamped_picture: bool


@dataclass
class _ReadPage:
    number: int
    #: What stands apart from the flow of the text: a running header that is new, and so on.
    above: list[str]
    blocks: list[Block]
    below: list[str]
    is_full: bool


def read_pdf(file: IO[bytes]) -> Iterator[Block]:
    forms = open_pdf(file)
    document = pypdfium2.PdfDocument(file)
    title = document.get_metadata_value("Title")
    yield Title("" if _UNTITLED.fullmatch(title) else title)

    reader, skipped = _Reader(), []
    for page, following in stagger(reader.pages(document, forms), (0, 1), longest=True):
        assert page is not None
        if page.number not in reader.filled:
            skipped.append(page.number)
        if following:
            _finish_sentence(page, following)
        yield Part({"page": page.number})
        for block in [*map(Paragraph, page.above), *page.blocks, *map(Paragraph, page.below)]:
            yield replace(block, text=reader.prose.mended(block.text)) if isinstance(block, Paragraph) else block

    # A scanner stamps every page alike. Slides that are a title on a photograph differ.
    if len(set(reader.stamps.values())) == 1:
        skipped = sorted({*skipped, *reader.stamps})
    if len(skipped) == len(document):
        raise Invalid("The PDF holds no text. If it is a scan, it needs OCR first.")
    if skipped:
        yield Omission(f"Skipped pages with no readable text, which may need OCR: {_as_ranges(skipped)}.")


class _Reader:
    def __init__(self) -> None:
        self.prose = Prose()
        self.filled: set[int] = set()
        #: The words on each page that is otherwise one picture, without their digits.
        self.stamps: dict[int, str] = {}
        self._running_lines: set[str] = set()
        #: The columns and borders of the last table, which the next one may continue.
        self._columns: list[str] = []
        self._borders: list[float] = []
        self._ended_in_table = False

    def pages(self, document: pypdfium2.PdfDocument, forms: PdfReader) -> Iterator[_ReadPage]:
        sheets = (_sheet(document, forms, index) for index in range(len(document)))
        # Two pages each way, since left and right pages may have different headers.
        for number, nearby in enumerate(stagger(sheets, range(-2, 3), longest=True), 1):
            if sheet := nearby[2]:
                others = [line for each in nearby if each and each is not sheet for line in each.in_margins]
                yield self._read(number, sheet, others)

    def _read(self, number: int, sheet: _Sheet, in_other_margins: list[Line]) -> _ReadPage:
        self.prose.learn(sheet.page.words)
        running = [line for line in sheet.in_margins if self._is_running(line, in_other_margins, sheet.page.height)]
        # If every line of a page repeats on its neighbours, those lines are content and not a running header.
        if len(running) == len(sheet.lines):
            running = list(filter(margins.is_page_number, running))
        body = [line for line in sheet.lines if line not in running]
        news = [line for line in running if self._is_news(line, number)]
        above = [line.text for line in news if line.y < sheet.page.height / 2]
        below = [line.text for line in news if line.y >= sheet.page.height / 2]
        below += [*sheet.page.slanted, "\n".join(sheet.form_values)]
        if sheet.lines or any(below):
            self.filled.add(number)
        if sheet.is_stamped_picture and number in self.filled:
            self.stamps[number] = re.sub(
                r"[\d\s]", "", "".join([*(line.text for line in sheet.lines), *sheet.page.slanted])
            )
        is_full = bool(body) and body[-1].y > 0.7 * sheet.page.height
        blocks = self._blocks(regions_on(body, sheet.page.lattices))
        self._ended_in_table = is_full and isinstance(blocks[-1], Table)
        return _ReadPage(number, above, blocks, below, is_full)

    def _is_running(self, line: Line, in_other_margins: list[Line], page_height: float) -> bool:
        is_small = line.style.size <= 1.15 * self.prose.body_style.size
        is_header_row = len(line.spans) > 2 and (line.style.is_bold or line.text == " ".join(self._columns))
        repeats = is_small and margins.is_running(line, in_other_margins)
        is_aside = repeats or margins.stands_aside(line, page_height, self.prose.body_style.size)
        return margins.is_page_number(line) or (is_aside and not is_header_row)

    def _is_news(self, line: Line, number: int) -> bool:
        """Whether to keep a running header. It is kept once, and again whenever more than its page number changes."""
        wording = re.sub(rf"\b{number}\b", "", line.text, count=1)
        is_new = wording not in self._running_lines and not margins.is_page_number(line)
        self._running_lines.add(wording)
        return is_new

    def _blocks(self, regions: Iterator[Column | Grid]) -> list[Block]:
        blocks: list[Block] = []
        for region in regions:
            if isinstance(region, Grid):
                blocks += self._table(region, follows_break=self._ended_in_table and not blocks)
                continue
            first, *rest = self.prose.blocks_of(region.lines)
            if any(isinstance(block, Heading) for block in [first, *rest]):
                self._columns = []
            last = blocks[-1] if blocks else None
            if isinstance(last, Paragraph) and isinstance(first, Paragraph) and _goes_on(last, first, is_full=False):
                blocks[-1:] = [Paragraph(last.text + space_between(last.text, first.text) + first.text), *rest]
            else:
                blocks += [first, *rest]
        return blocks

    def _table(self, grid: Grid, *, follows_break: bool) -> list[Block]:
        if follows_break and len(grid.borders) < len(self._borders) and not grid.has_bold_header:
            grid = grid_of(grid.lines, self._borders)  # A column may be empty on this page.
        rows = [[self.prose.unwrapped(cell) for cell in row] for row in grid.rows]
        first, *rest = rows
        has_header = grid.has_bold_header or first == self._columns or headers.stands_out(first, rest)
        is_continued = follows_break or headers.is_like(first, rest or [first])
        if len(first) == len(self._columns) and is_continued and not has_header:
            return list(table_in_text([self._columns, *rows], marked_header_rows=1))
        if not rest:
            return [Paragraph(" | ".join(first))]
        blocks = list(table_in_text(rows, 1 if grid.has_bold_header or first == self._columns else None))
        self._borders = grid.borders
        self._columns = next((block.columns for block in blocks if isinstance(block, Table)), [])
        return blocks


def _sheet(document: pypdfium2.PdfDocument, forms: PdfReader, index: int) -> _Sheet:
    try:
        with closing(document[index]) as loaded:
            page = read_page(loaded)
            is_stamped_picture = len(page.words) <= _MOST_WORDS_OF_A_STAMP and _is_one_picture(loaded)
    except pypdfium2.PdfiumError:  # One broken page is reported as skipped.
        page, is_stamped_picture = Page([], [], 0, []), False
    lines = lines_of(page.words)
    values = form_values(forms.pages[index]) if index < len(forms.pages) else []
    return _Sheet(page, lines, margins.lines_in_margins(lines, page.height), values, is_stamped_picture)


def _is_one_picture(page: pypdfium2.PdfPage) -> bool:
    bounds = (each.get_bounds() for each in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _goes_on(last: Paragraph, first: Paragraph, *, is_full: bool) -> bool:
    return bool(first.text) and not SENTENCE_END.search(last.text) and (is_full or first.text[0].islower())


def _finish_sentence(page: _ReadPage, following: _ReadPage) -> None:
    """Moves the end of a sentence to the page that it began on."""
    last = page.blocks[-1] if page.blocks else None
    first = following.blocks[0] if following.blocks else None
    if isinstance(last, Paragraph) and isinstance(first, Paragraph) and _goes_on(last, first, is_full=page.is_full):
        ending = _FIRST_SENTENCE.match(first.text)[0]  # type: ignore[index]
        text = last.text + space_between(last.text, ending) + ending
        page.blocks[-1] = Paragraph(text, {"pages": [page.number, following.number]})
        following.blocks[0] = Paragraph(first.text[len(ending) :].lstrip())


def _as_ranges(numbers: list[int]) -> str:
    runs = map(list, consecutive_groups(numbers))
    return ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs)

"""PowerPoint decks: each slide under its title, with its tables, its charts' figures and its notes."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import IO, Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from apps.documents.formats.blocks import Block, Heading, Omission, Paragraph, Part, Title
from apps.documents.formats.office.archive import require_archive
from apps.documents.formats.office.numbers import shown
from apps.documents.formats.tables import Cell, spread, table_in_text

_ON_EVERY_SLIDE = {PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE}
#: What programs put in place of a title.
_UNTITLED = "PowerPoint Presentation"


def read_powerpoint(file: IO[bytes]) -> Iterator[Block]:
    require_archive(file, ".pptx")
    deck = pptx.Presentation(file)
    yield Title(deck.core_properties.title.replace(_UNTITLED, ""))
    for number, slide in enumerate(deck.slides, 1):
        title = slide.shapes.title
        yield Part({"slide": number}, keeps_headings=False)
        yield Heading(1, _text_of(title.text_frame) if title else "")
        yield from _blocks_of(shape for shape in slide.shapes if shape != title)
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        if notes and notes.text.strip():
            yield Paragraph(f"Speaker's notes: {_text_of(notes)}")


def _blocks_of(shapes: Iterable[Any]) -> Iterator[Block]:
    # In the file's order, which PowerPoint calls the reading order. It keeps a text with its heading beside another.
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _blocks_of(shape.shapes)
        elif shape.is_placeholder and shape.placeholder_format.type in _ON_EVERY_SLIDE:
            continue
        elif shape.has_text_frame:
            yield Paragraph(_text_of(shape.text_frame))
        elif getattr(shape, "has_table", False):
            yield from table_in_text(spread(map(_cells_of, shape.table.rows)), 1 if shape.table.first_row else None)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)


def _text_of(frame: Any) -> str:
    lines = ("  " * paragraph.level + paragraph.text.replace("\v", "\n") for paragraph in frame.paragraphs)
    return "\n".join(line for line in lines if line.strip())


def _cells_of(row: Any) -> list[Cell]:
    cells = [cell for cell in row.cells if not cell.is_spanned]
    return [Cell(" ".join(cell.text.split()), cell.span_width, cell.span_height) for cell in cells]


def _chart(chart: Any) -> Iterator[Block]:
    caption = chart.chart_title.text_frame.text if chart.has_title else ""
    try:
        plots = list(chart.plots)
    except ValueError:  # python-pptx does not know every kind of chart.
        plots = []
        yield Omission("A chart's figures could not be read, and are left out.")
    for plot in plots:
        dates = _format_of(plot, "c:cat")
        columns = [["", *(shown(float(each), dates) if dates and each else each for each in plot.categories)]]
        for series in plot.series:
            columns.append([series.name, *(shown(value, _format_of(series, "c:val")) for value in series.values)])
        yield from table_in_text([list(row) for row in zip_longest(*columns, fillvalue="")], 1, caption)


def _format_of(part: Any, values: str) -> str:
    """The number format of a chart's categories or values. Blank where they are texts."""
    return str(next(iter(part._element.xpath(f".//{values}/c:numRef//c:formatCode/text()")), ""))

"""PowerPoint decks: each slide under its title, with its tables, its charts' figures and its notes."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, zip_longest
from typing import IO, Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape
from pptx.shapes.placeholder import SlidePlaceholder

from apps.documents.formats.blocks import Block, Heading, Omission, Paragraph, Part, Title
from apps.documents.formats.inline import PLAIN, LeftOut, Marks, joined
from apps.documents.formats.numerals import numeral
from apps.documents.formats.office.archive import opened_as_office_would
from apps.documents.formats.office.drawings import choose_alternatives, describe_drawing
from apps.documents.formats.office.equations import equation_of
from apps.documents.formats.office.numbers import shown
from apps.documents.formats.office.symbols import as_bullet, as_drawn, is_symbol_font
from apps.documents.formats.tables import Cell, spread, table_in_text

_ON_EVERY_SLIDE = {PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE}
#: What programs put in place of a title.
_UNTITLED = "PowerPoint Presentation"
_NUMBERING = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
_AROUND_NUMBERS = {"ParenBoth": "({})", "ParenR": "{})"}
_SYMBOLS = re.compile("[\uf000-\uf0ff]+")

#: By level, how the list there is numbered, and its last number.
_Counts = dict[int, tuple[tuple[str, int], int]]


def read_powerpoint(file: IO[bytes]) -> Iterator[Block]:
    with opened_as_office_would(file, ".pptx") as archive:
        deck = pptx.Presentation(archive)
    left_out = LeftOut()
    yield Title(deck.core_properties.title.replace(_UNTITLED, ""))
    for number, slide in enumerate(deck.slides, 1):
        if slide.element.get("show") in ("0", "false"):
            left_out.add(f"the hidden slide {number}")
        else:
            yield Part({"slide": number}, keeps_headings=False)
            yield from _slide(slide, left_out)
    yield from left_out.omissions()


def _slide(slide: Any, left_out: LeftOut) -> Iterator[Block]:
    choose_alternatives(slide.element)
    for name in [each for each in slide.element.iter("{*}cNvPr") if each.get("hidden") in ("1", "true")]:
        shape = name.getparent().getparent()
        shape.getparent().remove(shape)
        left_out.add("hidden shapes")
    if any(each.reltype.endswith("/comments") for each in slide.part.rels.values()):
        left_out.add("comments")
    title = slide.shapes.title
    yield Heading(1, _text_of(title.text_frame, left_out) if title else "")
    yield from _blocks_of((shape for shape in slide.shapes if shape != title), left_out)
    notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
    if notes and notes.text.strip():
        yield Paragraph(f"Speaker's notes: {_text_of(notes, left_out)}")


def _blocks_of(shapes: Iterable[Any], left_out: LeftOut) -> Iterator[Block]:
    # In the file's order, which PowerPoint calls the reading order. It keeps a text with its heading beside another.
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _blocks_of(shape.shapes, left_out)
        elif shape.element.tag.endswith("}contentPart"):
            left_out.add("handwriting")
        elif shape.is_placeholder and shape.placeholder_format.type in _ON_EVERY_SLIDE:
            if shape.placeholder_format.type == PP_PLACEHOLDER.FOOTER and shape.text_frame.text.strip():
                left_out.add("footers")
        elif shape.has_text_frame:
            yield Paragraph(_text_of(shape.text_frame, left_out))
        elif getattr(shape, "has_table", False):
            rows = spread(_cells_of(row, left_out) for row in shape.table.rows)
            yield from table_in_text(rows, 1 if shape.table.first_row else None)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)
        elif not shape.element.tag.endswith("}cxnSp"):  # A connecting line holds no content, so it needs no warning.
            yield Paragraph(describe_drawing(shape.element, left_out).strip())


def _text_of(frame: Any, left_out: LeftOut) -> str:
    lines = []
    counts: _Counts = {}
    for paragraph in frame._element.iterfind("{*}p"):
        if (text := joined(_runs_of(paragraph, left_out))).strip():
            level = int(paragraph.xpath("string(a:pPr/@lvl)") or 0) if paragraph.pPr is not None else 0
            lines.append("  " * level + _marker(_bullets_of(paragraph, level, frame), level, counts) + text)
    return "\n".join(lines)


def _runs_of(paragraph: Any, left_out: LeftOut) -> Iterator[tuple[str, Marks]]:
    for child in paragraph:
        match child.tag.rpartition("}")[2]:
            case "r" | "fld":
                yield _run(child.findtext("{*}t", ""), child.find("{*}rPr"), left_out)
            case "br":
                yield "\n", PLAIN
            case "m":
                yield "".join(equation_of(each, left_out) for each in child), PLAIN
            case name if not name.endswith("Pr"):
                left_out.add(f"content of a sort that is not known ({name})")


def _run(text: str, properties: Any, left_out: LeftOut) -> tuple[str, Marks]:
    if properties is None:
        return text, PLAIN
    fonts = {each.tag.rpartition("}")[2]: each.get("typeface", "") for each in properties}
    if is_symbol_font(fonts.get("latin")):
        text = as_drawn(text, fonts["latin"], left_out)
    elif "sym" in fonts:
        text = _SYMBOLS.sub(lambda symbols: as_drawn(symbols[0], fonts["sym"], left_out), text)
    baseline = float(properties.get("baseline", "0").removesuffix("%"))
    return text, Marks(properties.get("strike", "noStrike") != "noStrike", (baseline > 0) - (baseline < 0))


def _bullets_of(paragraph: Any, level: int, frame: Any) -> dict[str, Any]:
    """The settings of its bullet, which are its own, its shape's, or those that the shape inherits."""
    shapes = [frame._parent, _base_of(frame._parent)]
    inherited = (
        each._element.find(f"{{*}}txBody/{{*}}lstStyle/{{*}}lvl{level + 1}pPr")
        for each in shapes
        if hasattr(each, "_element")
    )
    for properties in (each for each in chain([paragraph.pPr], inherited) if each is not None):
        settings = {each.tag.rpartition("}")[2]: each.attrib for each in properties}
        if settings.keys() & {"buNone", "buChar", "buAutoNum"}:
            return settings
    return {}


def _base_of(shape: Any) -> Any:
    """The shape in a layout or a master that this one takes its settings from, if any."""
    if isinstance(shape, SlidePlaceholder):
        slide: Any = shape.part
        return _placeholder_of(slide.slide_layout.part, shape.element.ph_idx)
    return getattr(shape, "_base_placeholder", None)


@lru_cache
def _placeholder_of(layout: Any, index: int) -> Any:
    """Slow to find, and the same for many slides."""
    return layout.slide_layout.placeholders.get(index)


def _marker(bullets: dict[str, Any], level: int, counts: _Counts) -> str:
    """An item's number, or its bullet if that is a box or a tick."""
    for ended in [each for each in counts if each > level or (each == level and "buAutoNum" not in bullets)]:
        del counts[ended]
    if "buAutoNum" in bullets:
        scheme, start = bullets["buAutoNum"].get("type", ""), int(bullets["buAutoNum"].get("startAt", 1))
        numbered_as, last = counts.get(level, (None, 0))
        number = last + 1 if numbered_as == (scheme, start) else start
        counts[level] = (scheme, start), number
        style = next((style for name, style in _NUMBERING.items() if scheme.startswith(name)), "1")
        around = next((around for name, around in _AROUND_NUMBERS.items() if scheme.endswith(name)), "{}.")
        return around.format(numeral(number, style)) + " "
    bullet = as_bullet(bullets.get("buChar", {}).get("char", ""), bullets.get("buFont", {}).get("typeface"))
    return "" if bullet == "-" else f"{bullet} "


def _cells_of(row: Any, left_out: LeftOut) -> list[Cell]:
    cells = [cell for cell in row.cells if not cell.is_spanned]
    return [
        Cell(" ".join(_text_of(each.text_frame, left_out).split()), each.span_width, each.span_height) for each in cells
    ]


def _chart(chart: Any) -> Iterator[Block]:
    titles = chart._chartSpace.xpath(".//c:title")  # An axis's title often has the unit.
    caption = ", ".join(filter(None, ("".join(title.xpath(".//a:t/text()")) for title in titles)))
    try:
        plots = list(chart.plots)
    except ValueError:  # python-pptx does not know every kind of chart.
        plots = []
        yield Omission("A chart's figures could not be read, and are left out.")
    for plot in plots:
        dates = _format_of(plot, "c:cat")
        labels = [" ".join(levels) for levels in plot.categories.flattened_labels]
        columns = [["", *(shown(float(each), dates) if dates and each else each for each in labels)]] if labels else []
        for series in plot.series:
            if across := series._element.xpath("c:xVal//c:v/text()"):
                columns.append(["x", *across])
            columns.append([series.name, *(shown(value, _format_of(series, "c:val")) for value in series.values)])
        yield from table_in_text([list(row) for row in zip_longest(*columns, fillvalue="")], 1, caption)


def _format_of(part: Any, values: str) -> str:
    """The number format of a chart's categories or values. Blank where they are texts."""
    return str(next(iter(part._element.xpath(f".//{values}/c:numRef//c:formatCode/text()")), ""))

"""Word documents, with their tracked changes accepted."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import IO, Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn

from apps.documents.formats.blocks import Block, Heading, Paragraph, Title
from apps.documents.formats.office.archive import require_archive
from apps.documents.formats.tables import Cell, spread, table_in_text
from apps.documents.formats.text import raised, struck

#: One of python-docx's XML elements. Its own objects skip content controls, text boxes and tracked insertions.
Element = Any

_PARAGRAPH, _TABLE, _ROW, _CELL, _RUN = map(qn, ["w:p", "w:tbl", "w:tr", "w:tc", "w:r"])
_TEXT_BOX = qn("w:txbxContent")
_NOTES = {"footnote": RELATIONSHIP_TYPE.FOOTNOTES, "endnote": RELATIONSHIP_TYPE.ENDNOTES}
#: Deleted and hidden text, and the second copy of a text box that is kept for older programs.
_UNSEEN = (
    ".//w:del[w:r] | .//w:moveFrom[w:r] | .//w:tr[w:trPr/w:del] | .//w:r[w:rPr/w:vanish[not(@w:val)]]"
    " | .//*[local-name()='Fallback'] | .//w:sdt[w:sdtPr//w:docPartGallery[@w:val='Table of Contents']]"
)
_BODY_TEXT_LEVEL = 9


def read_word(file: IO[bytes]) -> Iterator[Block]:
    require_archive(file, ".docx")
    document = docx.Document(file)
    body = document.element.body
    for element in body.xpath(_UNSEEN):
        element.getparent().remove(element)
    yield Title(document.core_properties.title)
    yield from _Reader(document).blocks_in(body)


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.notes = dict(self._read_notes())
        #: The last number given in each list, by its level.
        self.counters: dict[str, Counter[int]] = {}
        self._styles_of = cache(self._styles_of)  # type: ignore[method-assign]
        self._list_format = cache(self._list_format)  # type: ignore[method-assign]

    def blocks_in(self, container: Element) -> Iterator[Block]:
        for element in _nearest(container, _PARAGRAPH, _TABLE):
            if element.tag == _TABLE:
                yield from self._table(element)
            else:
                yield self._paragraph(element)
                for box in _nearest(element, _TEXT_BOX):
                    yield from self.blocks_in(box)

    def _paragraph(self, element: Element) -> Block:
        text = self._text_of(element)
        styles = self._styles_of(element.style)
        level = _first_value([element, *styles], "w:pPr/w:outlineLvl")
        if any(style.name_val == "Title" for style in styles):
            return Heading(0, text)
        if level and int(level) < _BODY_TEXT_LEVEL:
            return Heading(int(level) + 1, text)
        return Paragraph(self._list_marker([element, *styles]) + text if text.strip() else "")

    def _text_of(self, paragraph: Element) -> str:
        pieces = []
        for run in _nearest(paragraph, _RUN):
            text = raised(run.text) if _is_raised(run) else run.text
            pieces.append(struck(text) if _is_on(run, "w:rPr/w:strike") else text)
            references = ((child.tag, child.get(qn("w:id"))) for child in run)
            pieces += [f" [{self.notes[reference]}]" for reference in references if reference in self.notes]
        return "".join(pieces)

    def _read_notes(self) -> Iterator[tuple[tuple[str, str], str]]:
        """Each footnote and endnote, by the tag and the id that refer to it."""
        for relation in self.document.part.rels.values():
            for kind, relation_type in _NOTES.items():
                if relation.reltype == relation_type:
                    for note in parse_xml(relation.target_part.blob):
                        text = " ".join("".join(run.text for run in each.iter(_RUN)) for each in note.iter(_PARAGRAPH))
                        yield (qn(f"w:{kind}Reference"), note.get(qn("w:id"), "")), text.strip()

    def _styles_of(self, style_id: str | None) -> list[Element]:
        """A style, and those that it is based on."""
        styles: list[Element] = []
        style: Any = self.document.part.get_style(style_id, WD_STYLE_TYPE.PARAGRAPH)
        while style is not None and style.element not in styles:
            styles.append(style.element)
            style = style.base_style
        return styles

    def _list_marker(self, sources: list[Element]) -> str:
        list_id = _first_value(sources, "w:pPr/w:numPr/w:numId")
        if list_id in (None, "0"):
            return ""
        level = min(int(_first_value(sources, "w:pPr/w:numPr/w:ilvl") or 0), _BODY_TEXT_LEVEL)
        counts = self.counters.setdefault(list_id, Counter())
        counts[level] += 1
        for deeper in [each for each in counts if each > level]:
            del counts[deeper]
        is_numbered, start = self._list_format(int(list_id), level)
        return "  " * level + (f"{start + counts[level] - 1}. " if is_numbered else "- ")

    def _list_format(self, list_id: int, level: int) -> tuple[bool, int]:
        """Whether a level of a list is numbered, and from what number."""
        numbering = self.document.part.numbering_part.element
        definition = f"w:abstractNum[@w:abstractNumId=../w:num[@w:numId={list_id}]/w:abstractNumId/@w:val]"
        formats = numbering.xpath(f"{definition}/w:lvl[@w:ilvl={level}]")
        is_numbered = _first_value(formats, "w:numFmt") not in (None, "bullet", "none")
        return is_numbered, int(_first_value(formats, "w:start") or 1)

    def _table(self, table: Element) -> Iterator[Block]:
        rows = list(_nearest(table, _ROW))
        cells = [list(_nearest(row, _CELL)) for row in rows]
        if len(rows) == 1 or all(len(row) == 1 for row in cells):  # A frame around prose.
            for row in cells:
                for cell in row:
                    yield from self.blocks_in(cell)
            return
        header_rows = len(list(takewhile(lambda row: _is_on(row, "w:trPr/w:tblHeader"), rows)))
        yield from table_in_text(spread(self._rows(rows, cells)), header_rows or None)

    def _rows(self, rows: list[Element], cells: list[list[Element]]) -> Iterator[list[Cell]]:
        above: dict[int, str] = {}
        for row, own in zip(rows, cells, strict=True):
            column = row.grid_before
            read = [Cell("", column)] if column else []
            for cell in own:
                if cell.vMerge != "continue":
                    above[column] = " ".join(" ".join(map(self._text_of, cell.iter(_PARAGRAPH))).split())
                read.append(Cell(above.get(column, ""), cell.grid_span))
                column += cell.grid_span
            yield read


def _nearest(element: Element, *tags: str) -> Iterator[Element]:
    """The descendants with these tags, without looking inside them."""
    for child in element:
        yield from [child] if child.tag in tags else _nearest(child, *tags)


def _first_value(elements: list[Element], path: str) -> str | None:
    for element in elements:
        if (found := element.find(path, nsmap)) is not None:
            return str(found.get(qn("w:val")))
    return None


def _is_raised(run: Element) -> bool:
    if run.rPr is None:
        return False
    return bool(run.rPr.superscript) or (_first_value([run], "w:rPr/w:position") or "0")[0] not in "0-"


def _is_on(element: Element, path: str) -> bool:
    return _first_value([element], path) not in (None, "0", "false")

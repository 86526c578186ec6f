"""Word documents, with their tracked changes accepted."""

import io
import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile
from typing import IO

import docx
from docx.document import Document
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from apps.core.errors import Invalid
from apps.documents.formats import HTML, MAIL, TEXT, WORD
from apps.documents.formats.blocks import Block, Heading, Paragraph, Title
from apps.documents.formats.inline import LeftOut
from apps.documents.formats.office.archive import opened_as_office_would
from apps.documents.formats.office.drawings import choose_alternatives
from apps.documents.formats.office.equations import MATH, equation_of
from apps.documents.formats.office.word.markup import Element, Styles, W, first_value, is_on, local_name, nearest
from apps.documents.formats.office.word.numbering import Numbering
from apps.documents.formats.office.word.runs import WRAPPERS, TextReader, shows_nothing
from apps.documents.formats.tables import Cell, on_one_line, spread, table_in_text

_NOTES = {RELATIONSHIP_TYPE.FOOTNOTES: "footnoteReference", RELATIONSHIP_TYPE.ENDNOTES: "endnoteReference"}
_BESIDE_THE_BODY = {
    RELATIONSHIP_TYPE.HEADER: "page headers and footers",
    RELATIONSHIP_TYPE.FOOTER: "page headers and footers",
    RELATIONSHIP_TYPE.COMMENTS: "comments",
}
_PAGE_NUMBER = re.compile(r"(?i:page|of|[\W\d])*")
_DELETED = ".//w:del[w:r] | .//w:moveFrom[w:r] | .//w:tr[w:trPr/w:del]"
#: A table of contents only repeats the headings.
_CONTENTS = ".//w:sdt[w:sdtPr//w:docPartGallery[@w:val='Table of Contents']]"
#: By a word of the content type of a file that is embedded as part of the text.
_EMBEDDED = {"html": HTML, "rfc822": MAIL, "text/plain": TEXT, "wordprocessingml": WORD}
_BODY_TEXT_LEVEL = 9


def read_word(file: IO[bytes]) -> Iterator[Block]:
    with opened_as_office_would(file, ".docx") as archive:
        document = docx.Document(archive)
    reader = _Reader(document)
    yield Title(document.core_properties.title)
    yield from reader.blocks_in(reader.as_shown(document.element.body))
    yield from reader.left_out.omissions()


class _Reader:
    def __init__(self, document: Document) -> None:
        self.document, self.left_out = document, LeftOut()
        parts = [(each.reltype, each.target_part) for each in document.part.rels.values() if not each.is_external]
        styles = Styles(document.styles.element)
        self._styles_of = cache(styles.of_paragraph)
        self._text = TextReader(styles, self.left_out)
        definitions = (parse_xml(part.blob) for sort, part in parts if sort == RELATIONSHIP_TYPE.NUMBERING)
        self._numbering = Numbering(next(definitions, None), styles, self.left_out)
        for sort, part in parts:
            if sort in _NOTES:
                self._read_notes(_NOTES[sort], parse_xml(part.blob))
            elif sort in _BESIDE_THE_BODY and _says_something(parse_xml(part.blob)):
                self.left_out.add(_BESIDE_THE_BODY[sort])

    def as_shown(self, root: Element) -> Element:
        choose_alternatives(root)
        deleted = root.xpath(_DELETED)
        if deleted:
            self.left_out.add("text that is tracked as deleted")
        for element in [*deleted, *root.xpath(_CONTENTS)]:
            element.getparent().remove(element)
        return root

    def blocks_in(self, container: Element) -> Iterator[Block]:
        for element in container:
            name = local_name(element)
            if name == "p":
                yield self._paragraph(element)
                if element.find(f".//{W}txbxContent") is not None:
                    for box in nearest(element, W + "txbxContent"):
                        yield from self.blocks_in(box)
            elif name == "tbl":
                yield from self._table(element)
            elif name == "altChunk":
                yield from self._embedded(element)
            elif name in WRAPPERS:
                yield from self.blocks_in(element)
            elif element.tag.startswith(MATH):
                yield Paragraph(equation_of(element, self.left_out))
            elif not shows_nothing(name):
                self.left_out.add(f"content of a sort that is not known ({name})")

    def _paragraph(self, element: Element) -> Block:
        styles = self._styles_of(element.style)
        text = self._text.text_of(element)
        self._text.end_open_fields()
        # An empty or hidden paragraph takes no number.
        is_gone = not text.strip() and element.xpath("w:pPr/w:rPr[w:del or w:vanish]")
        depth, marker = (not is_gone and self._numbering.next_item([element, *styles])) or (0, "")
        is_all_of_a_cell = marker not in ("", "-") and element.getparent().tag == W + "tc"
        if marker and (text.strip() or is_all_of_a_cell):
            text = f"{marker} {text}"
        level = first_value([element, *styles], "w:pPr/w:outlineLvl")
        if any(style.name_val == "Title" for style in styles):
            return Heading(0, text)
        if level and int(level) < _BODY_TEXT_LEVEL:
            return Heading(int(level) + 1, text)
        return Paragraph("  " * depth + text)

    def _read_notes(self, reference: str, notes: Element) -> None:
        choose_alternatives(notes)
        for deleted in list(notes.iter(W + "del")):
            deleted.getparent().remove(deleted)
        for note in notes:
            self._text.notes[reference, note.get(W + "id", "")] = on_one_line(self.blocks_in(note))

    def _embedded(self, element: Element) -> Iterator[Block]:
        part = self.document.part.related_parts.get(element.get(qn("r:id")))
        formats = (each for word, each in _EMBEDDED.items() if part and word in part.content_type)
        if not (file_format := next(formats, None)):
            self.left_out.add("an embedded file of a sort that cannot be read")
            return
        try:
            yield from (block for block in file_format.read(io.BytesIO(part.blob)) if not isinstance(block, Title))
        except Invalid as refusal:
            self.left_out.add(f"an embedded file ({refusal.message})")

    def _table(self, table: Element) -> Iterator[Block]:
        rows = list(nearest(table, W + "tr"))
        cells = [list(nearest(row, W + "tc")) for row in rows]
        if len(rows) == 1 or all(len(row) == 1 for row in cells):  # One row or column is only a frame around prose.
            for row in cells:
                for cell in row:
                    yield from self.blocks_in(cell)
            return
        header_rows = len(list(takewhile(lambda row: is_on(first_value([row], "w:trPr/w:tblHeader")), rows)))
        yield from table_in_text(spread(self._rows(rows, cells)), header_rows or None)

    def _rows(self, rows: list[Element], cells: list[list[Element]]) -> Iterator[list[Cell]]:
        above: dict[int, str] = {}
        for row, own in zip(rows, cells, strict=True):
            column = row.grid_before
            read = [Cell("", column)] if column else []
            for cell in own:
                if cell.vMerge != "continue":
                    above[column] = on_one_line(self.blocks_in(cell))
                read.append(Cell(above.get(column, ""), cell.grid_span))
                column += cell.grid_span
            yield read


def _says_something(part: Element) -> bool:
    text = "".join(each.text or "" for each in part.iter(W + "t"))
    return not _PAGE_NUMBER.fullmatch(text) or part.find(".//{*}textpath") is not None

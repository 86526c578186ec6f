"""The parts of an Excel file that all its sheets share.

They are read from the XML. openpyxl refuses a whole file for a flaw in a style that Excel passes over, and while it
streams a sheet it tells neither what is hidden nor what is crossed out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple
from zipfile import ZipFile

from lxml import etree
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.utils.escape import unescape

from apps.documents.formats.inline import PLAIN, LeftOut, Marks, joined
from apps.documents.formats.office.archive import parse_part, relationships_of
from apps.documents.formats.office.symbols import as_drawn, is_symbol_font

#: Built-in formats that differ with the language, and are all dates or times.
_LOCAL_DATES = dict.fromkeys([*range(27, 37), *range(50, 59)], "yyyy-mm-dd")


class Font(NamedTuple):
    marks: Marks = PLAIN
    #: Set only for a font of symbols.
    name: str = ""


class Style(NamedTuple):
    number_format: str = "General"
    font: Font = Font()


#: A text in pieces. One that has no font of its own has its cell's.
RichText = tuple[tuple[str, Font | None], ...]


@dataclass(frozen=True)
class Sheet:
    name: str
    part: str
    is_hidden: bool
    has_cells: bool


class Workbook:
    def __init__(self, archive: ZipFile, left_out: LeftOut) -> None:
        self.archive, self.left_out = archive, left_out
        of_package = {each.sort: each.part for each in relationships_of(archive, "")}
        book, related = parse_part(archive, main := of_package["officeDocument"]), relationships_of(archive, main)
        by_id, by_sort = {each.id: each for each in related}, {each.sort: each.part for each in related}

        properties = of_package.get("core-properties")
        self.title = parse_part(archive, properties).findtext("{*}title", "") if properties else ""
        is_from_1904 = any(is_true(each.get("date1904")) for each in book.iter("{*}workbookPr"))
        self.epoch = MAC_EPOCH if is_from_1904 else WINDOWS_EPOCH
        self.styles = list(_styles_in(parse_part(archive, by_sort["styles"]), left_out)) if "styles" in by_sort else []
        self.strings = list(self._strings_in(by_sort["sharedStrings"])) if "sharedStrings" in by_sort else []
        self.sheets = []
        for sheet in book.iter("{*}sheet"):
            target = by_id[next(value for name, value in sheet.items() if name.endswith("}id"))]
            is_hidden = sheet.get("state", "visible") != "visible"
            self.sheets.append(Sheet(sheet.get("name"), target.part, is_hidden, target.sort == "worksheet"))

    def text_of(self, text: str | RichText, font: Font) -> str:
        if isinstance(text, str) and font == Font():
            return text
        pieces = [(text, font)] if isinstance(text, str) else [(piece, own or font) for piece, own in text]
        return joined(
            (as_drawn(piece, own.name, self.left_out) if own.name else piece, own.marks) for piece, own in pieces
        )

    def _strings_in(self, part: str) -> Iterator[str | RichText]:
        for item in stream(self.archive, part, "{*}si"):
            yield string_of(item)


def stream(archive: ZipFile, part: str, *tags: str) -> Iterator[Any]:
    """Each element is dropped once the next is asked for, so that memory stays flat."""
    with archive.open(part) as source:
        for _, element in etree.iterparse(source, tag=tags, resolve_entities=False):
            yield element
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]


def string_of(item: Any) -> str | RichText:
    if len(item) == 1 and item[0].tag.endswith("}t"):
        return _unescaped(item[0].text)
    runs = [(_unescaped(run.findtext("{*}t")), _font_of(run.find("{*}rPr"))) for run in item.iterfind("{*}r")]
    return ((_unescaped(item.findtext("{*}t")), None), *runs)


def is_true(value: str | None) -> bool:
    return value in ("1", "true")


def _unescaped(text: str | None) -> str:
    """Excel writes a control character as `_x000D_`."""
    return (unescape(text).replace("\r\n", "\n").replace("\r", "\n") if "_x" in text else text) if text else ""


def _styles_in(sheet: Any, left_out: LeftOut) -> Iterator[Style]:
    own = {int(each.get("numFmtId")): each.get("formatCode", "") for each in sheet.iterfind("{*}numFmts/{*}numFmt")}
    formats = _LOCAL_DATES | BUILTIN_FORMATS | own
    if any(is_true(each.get("val", "1")) for each in sheet.iterfind("{*}dxfs//{*}strike")):
        left_out.add("crossing out by a conditional format, so such cells read as current")
    fonts = dict(enumerate(map(_font_of, sheet.iterfind("{*}fonts/{*}font"))))
    for style in sheet.iterfind("{*}cellXfs/{*}xf"):
        yield Style(
            formats.get(int(style.get("numFmtId", 0)), "General"), fonts.get(int(style.get("fontId", 0))) or Font()
        )


def _font_of(element: Any) -> Font | None:
    if element is None:
        return None
    values = {child.tag.rpartition("}")[2]: child.get("val", "1") for child in element.iterfind("{*}*")}
    shift = {"superscript": 1, "subscript": -1}.get(values.get("vertAlign", ""), 0)
    name = values.get("name") or values.get("rFont", "")
    return Font(Marks(is_true(values.get("strike")), shift), name if is_symbol_font(name) else "")

"""Web pages, as a reader sees them: without scripts, styles and menus. Nothing that they link to is fetched."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, takewhile
from typing import IO

from selectolax.lexbor import LexborHTMLParser, LexborNode

from apps.core.errors import Invalid
from apps.documents.formats.blocks import Block, Heading, Paragraph, Title
from apps.documents.formats.html.styling import apply_styles
from apps.documents.formats.html.widgets import from_confluence_storage, replace_widgets
from apps.documents.formats.inline import LeftOut
from apps.documents.formats.numerals import numeral
from apps.documents.formats.tables import Cell, on_one_line, spread, table_in_text
from apps.documents.formats.text import decode, require_text

_UNSEEN = "head, script, style, template, noscript, datalist, dialog:not([open]), rt, rp, a.headerlink, [data-unseen]"
_MENUS = "nav, [role=navigation], [role=menu], [role=menubar], [role=search]"
#: The content of these is not text of the page. `replace_widgets` has already put a description in their place.
_EMBEDDED = "svg, canvas, iframe, object, video, audio"
#: An element with such a tag, class, id or role is a menu only if it is mostly links.
_MENU_NAME = re.compile(r"nav|menu|breadcrumb|sidebar|header|footer|banner|contentinfo|aside|\btoc\b|skip", re.I)
_HEADINGS = {f"h{level}": level for level in range(1, 7)}
_BLOCK_TAGS = {
    *("p", "div", "main", "article", "section", "header", "footer", "aside", "address", "blockquote", "center"),
    *("figure", "figcaption", "details", "summary", "form", "fieldset", "legend", "hr", "dl", "dt", "dd", "button"),
    *("table", "caption", "tr", "td", "th", "li", "ac:task", "ac:structured-macro"),
}
_SPACES = re.compile(r"[ \t\n\r\f\xa0]+")
#: Ends the paragraph that is being collected.
_BREAK = Paragraph("")


def read_html(file: IO[bytes]) -> Iterator[Block]:
    require_text(file)
    page, left_out = _parsed(file.read()), LeftOut()
    if title := page.css_first("head > title"):
        yield Title(title.text())
    content = _content_of(page, left_out)
    if content is None or not content.text(strip=True):
        raise Invalid("The page holds no text. If a script fills it, print it to PDF from a browser.")
    yield from _blocks_in(content)
    yield from left_out.omissions()


def read_markup(markup: str | bytes, left_out: LeftOut) -> Iterator[Block]:
    """HTML that is part of another file. As bytes, it may name its own encoding."""
    page = _parsed(markup if isinstance(markup, bytes) else markup.encode("utf-8-sig"))
    if content := _content_of(page, left_out):
        yield from _blocks_in(content)


def _parsed(markup: bytes) -> LexborHTMLParser:
    page = LexborHTMLParser(from_confluence_storage(markup), encoding=True)
    decode(page.raw_html)  # A page that names no encoding must be UTF-8.
    return page


def _content_of(page: LexborHTMLParser, left_out: LeftOut) -> LexborNode | None:
    apply_styles(page, left_out)
    _remove(page.css(f":is({_UNSEEN})"))
    may_be_menus = page.css("body :is(header, footer, aside, menu, [class], [id], [role])")
    if _remove(may_be_menus, _is_menu) + _remove(page.css(f":is({_MENUS})")):
        left_out.add("menus")
    mains = page.css(":is(main, [role=main])")
    content = mains[0] if len(mains) == 1 else page.body
    if content and page.body:
        if len(mains) == 1 and len(content.text(strip=True)) < len(page.body.text(strip=True)):
            left_out.add("text outside the page's main part")
        replace_widgets(content, left_out)
        _remove(content.css(f":is({_EMBEDDED})"))
    return content


def _remove(nodes: list[LexborNode], is_unwanted: Callable[[LexborNode], bool] = lambda node: True) -> int:
    removed = 0
    for node in reversed(nodes):  # Innermost first, since removing a node frees those beneath it.
        if is_unwanted(node):
            node.decompose()
            removed += 1
    return removed


def _is_menu(node: LexborNode) -> bool:
    names = [node.tag, *(node.attributes.get(name) for name in ("class", "id", "role"))]
    if not _MENU_NAME.search(" ".join(filter(None, names))) or node.css_first("h1, h2, main"):
        return False
    linked = sum(len(link.text(strip=True)) for link in node.css("a"))
    return linked * 2 > len(node.text(strip=True))


def _blocks_in(node: LexborNode) -> Iterator[Block]:
    for is_text, items in groupby(_children(node), lambda item: isinstance(item, str)):
        if is_text:
            yield Paragraph(_tidy("".join(map(str, items))))
        else:
            yield from (item for item in items if not isinstance(item, str) and item is not _BREAK)


def _children(node: LexborNode) -> Iterator[Block | str]:
    for child in node.iter(include_text=True):
        yield from _walk(child)


def _walk(node: LexborNode) -> Iterator[Block | str]:
    """A node's blocks, and between them its running text in pieces."""
    match node.tag:
        case "-text":
            yield _SPACES.sub(" ", node.text_content or "")
        case "br":
            yield "\n"
        case "img":
            yield f" {node.attributes.get('alt') or ''} "
        case "pre":
            for line_break in node.css("br"):
                line_break.replace_with("\n")
            yield Paragraph(node.text())
        case "blockquote" if node.attributes.get("type") == "cite" or node.attributes.get("class") == "gmail_quote":
            yield from _quotation(node)
        case "ul" | "ol":
            yield from _list(node)
        case "table" if _holds_data(node):
            yield from _table(node)
        case str(tag) if tag in _HEADINGS:
            yield Heading(_HEADINGS[tag], _text_of(node))
        case tag if tag in _BLOCK_TAGS:
            yield _BREAK
            yield from _children(node)
            yield _BREAK
        case _:
            yield from _children(node)


def _list(node: LexborNode) -> Iterator[Block]:
    """One paragraph with a line for each item, except around a heading or a table that an item holds."""
    number, step = _whole_number(node, "start", least=0), -1 if "reversed" in node.attributes else 1
    if step < 0 and "start" not in node.attributes:
        number = sum(item.tag == "li" for item in node.iter())
    lines: list[str] = []
    for item in node.iter():
        number = _whole_number(item, "value", least=0) if item.attributes.get("value") else number
        is_sublist = item.tag in ("ol", "ul")  # Editors put a nested list beside its item, and not inside it.
        marker = "  " if is_sublist else _marker(node, number)
        number += step * (item.tag == "li")
        for block in _list(item) if is_sublist else _blocks_in(item):
            if not isinstance(block, Paragraph):
                yield Paragraph("\n".join(lines))
                yield block
                lines = []
            elif block.text:
                lines.append(marker + block.text.replace("\n", "\n  "))
                marker = "  "
    yield Paragraph("\n".join(lines))


def _marker(items: LexborNode, number: int) -> str:
    style = items.attributes.get("type")
    if items.tag == "ul" or style == "none":
        return "- "
    return f"{numeral(number, style if style in ('a', 'A', 'i', 'I') else '1')}. "


def _quotation(node: LexborNode) -> Iterator[Block]:
    """The earlier mail that a reply quotes, which would read as the sender's own words."""
    for block in _blocks_in(node):
        yield Paragraph(textwrap.indent(block.text, "> ")) if isinstance(block, Paragraph) else block


def _holds_data(table: LexborNode) -> bool:
    """Whether a table holds data. Older pages and e-mails use tables for their layout."""
    if table.attributes.get("role") == "presentation":
        return False
    rows = _rows_of(table)
    is_marked = any(cell.tag == "th" for row in rows for cell in row.iter())
    return is_marked or (len(rows) > 1 and not table.css_first(":is(h1, h2, h3), td table"))


def _rows_of(table: LexborNode) -> list[LexborNode]:
    """A table's own rows, without those of the tables inside it."""
    return [row for section in table.iter() for row in section.iter() if row.tag == "tr"]


def _table(table: LexborNode) -> Iterator[Block]:
    rows = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in _rows_of(table)]
    cells = spread(
        [Cell(_text_of(cell), _whole_number(cell, "colspan"), _whole_number(cell, "rowspan")) for cell in row]
        for row in rows
    )
    header_rows = len(list(takewhile(_is_header, rows)))
    is_marked = any(cell.tag == "th" for row in rows for cell in row[:1])
    caption = " ".join(_text_of(child) for child in table.iter() if child.tag == "caption")
    yield _BREAK
    yield from table_in_text(cells, header_rows if header_rows or is_marked else None, caption)


def _is_header(cells: Iterable[LexborNode]) -> bool:
    return all(cell.tag == "th" or not cell.text(strip=True) or _section_of(cell) == "thead" for cell in cells)


def _section_of(cell: LexborNode) -> str | None:
    return cell.parent.parent.tag if cell.parent and cell.parent.parent else None


def _text_of(node: LexborNode) -> str:
    blocks = list(_blocks_in(node))
    # Code keeps its line breaks, since two commands on one line would read as one.
    if node.css_first("pre") and not node.css_first("table"):
        return "\n".join(block.text for block in blocks if isinstance(block, Paragraph | Heading)).strip()
    return on_one_line(blocks)


def _whole_number(node: LexborNode, attribute: str, least: int = 1) -> int:
    written = (node.attributes.get(attribute) or "").strip()
    return max(int(written[:9]), least) if written.isdecimal() else 1


def _tidy(text: str) -> str:
    """Crossed-out pieces that follow each other become one."""
    lines = (" ".join(line.split()).replace("~~ ~~", " ") for line in text.split("\n"))
    return "\n".join(lines).strip()

"""Parts of a page that show something other than their own text. Each is replaced by the text that it stands for."""

import html
import re

from selectolax.lexbor import LexborNode

from apps.documents.formats.inline import TICKED, UNTICKED, LeftOut, bracketed, set_apart

_BOXES = """
    input[type=checkbox i], input[type=radio i], [role=checkbox], [role=radio], [role=switch],
    .checkbox-on, .checkbox-off,
    li[data-inline-task-id], li[data-checked]:not(:has(input)), ac\\:task-status
"""
_TICKED = "[checked], [aria-checked=true], .checkbox-on, li.checked, [data-checked=true]"
_FIELDS = """
    select, progress[value], meter,
    input[value]:not([type=hidden i], [type=password i], [type=submit i], [type=button i], [type=reset i])
"""
#: In Confluence, an icon is often all that a table's cell says.
_ICONS_IN_CELLS = "td svg, td i[class]:empty"
_EMBEDDED = {
    "img:not([alt]), ac\\:image": "pictures",
    "svg:has(text), canvas": "drawings",
    "iframe, object, embed": "embedded pages and files",
    "video, audio": "video and sound",
}
_CODE_BLOCK = re.compile(rb"<!\[CDATA\[(.*?)]]>|<!\[CDATA\[.*", re.DOTALL)
_EMPTY_TAG = re.compile(rb"<((?:ac|ri):[\w-]+|time)(\s[^<>]*)?/>")
#: How MathML's parts stand to each other on one line.
_MATH_SIGNS = {"mfrac": "/", "msup": "^", "msub": "_", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_MATH_ENDINGS = {"mtd": ", ", "mtr": "; "}


def from_confluence_storage(markup: bytes) -> bytes:
    """Confluence keeps a page as XML, of which an HTML parser drops the code blocks and leaves empty tags open."""
    if b"<ac:" not in markup:
        return markup

    def escaped(match: re.Match[bytes]) -> bytes:
        return html.escape((match[1] or b"").decode("latin-1")).encode("latin-1")

    closed = _EMPTY_TAG.sub(
        lambda tag: b"<%s%s></%s>" % (tag[1], tag[2] or b"", tag[1]), _CODE_BLOCK.sub(escaped, markup)
    )
    return re.sub(rb"(?<=[</])ac:plain-text-body\b", b"pre", closed)


def replace_widgets(content: LexborNode, left_out: LeftOut) -> None:
    for icon in reversed(content.css(f":is({_ICONS_IN_CELLS})")):
        title = icon.css_first("title")
        if label := icon.attributes.get("aria-label") or icon.attributes.get("title") or (title and title.text()):
            icon.replace_with(f" {label} ")
        else:
            left_out.add("icons in a table")
    for selector, sort in _EMBEDDED.items():
        if content.css_first(selector):
            left_out.add(sort)
    # Innermost first, since replacing a node frees those beneath it.
    for box in reversed(content.css(f":is({_BOXES})")):
        _replace_box(box)
    for field in reversed(content.css(f":is({_FIELDS})")):
        field.replace_with(f" {_value_of(field)} ")
    for formula in reversed(content.css("math")):
        formula.replace_with(f" {formula.attributes.get('alttext') or _formula(formula)} ")
    _replace_confluence_macros(content, left_out)


def _replace_box(box: LexborNode) -> None:
    is_ticked = box.text(strip=True) == "complete" if box.tag == "ac:task-status" else _is(box, _TICKED)
    sign = f" {TICKED if is_ticked else UNTICKED} "
    texts = (each for each in box.traverse(include_text=True) if each.tag == "-text" and each.text().strip())
    label = next(texts, None) if box.text(strip=True) and box.tag != "ac:task-status" else None
    if label:
        label.insert_before(sign)
    else:
        box.replace_with(sign)


def _is(node: LexborNode, selector: str) -> bool:
    first = node.css_first(f":is({selector})")
    return first is not None and first.mem_id == node.mem_id


def _formula(node: LexborNode) -> str:
    children = [child for child in node.iter() if not str(child.tag).startswith("annotation")]
    parts = list(map(_formula, children))
    if node.tag in _MATH_SIGNS and parts:
        signs = [" over "] if node.attributes.get("linethickness") in ("0", "0px", "0pt") else _MATH_SIGNS[node.tag]
        return bracketed(parts[0]) + "".join(
            sign + bracketed(part) for sign, part in zip(signs, parts[1:], strict=False)
        )
    if node.tag == "mroot":
        return f"root({', '.join(reversed(parts))})"
    text = ""
    for child, part, following in zip(children, parts, [*parts[1:], ""], strict=False):
        text += set_apart(part, text, following, is_fraction=child.tag == "mfrac") if child.tag in _MATH_SIGNS else part
    text = text or node.text(strip=True)
    return f"\N{SQUARE ROOT}({text})" if node.tag == "msqrt" else text + _MATH_ENDINGS.get(str(node.tag), "")


def _value_of(field: LexborNode) -> str:
    if field.tag != "select":
        limit = field.attributes.get("max") if field.tag != "input" else None
        return " of ".join(filter(None, [field.attributes.get("value"), limit]))
    shows_the_first = "multiple" not in field.attributes
    chosen = field.css("option[selected]") or field.css("option")[:shows_the_first]
    return ", ".join(option.text() for option in chosen)


def _replace_confluence_macros(content: LexborNode, left_out: LeftOut) -> None:
    for setting in reversed(content.css(":is(ac\\:parameter, ac\\:task-id, ac\\:task-uuid, ac\\:placeholder)")):
        setting.replace_with(f" {setting.text()} " if setting.attributes.get("ac:name") == "title" else "")
    for node in reversed(content.css(":is(ac\\:link, ac\\:emoticon, ac\\:structured-macro, time[datetime])")):
        if node.text(strip=True):
            continue
        attributes = {name: value for each in node.css("*") for name, value in each.attributes.items()}
        names = ["ri:content-title", "ri:filename", "datetime", *(["ac:name"] if node.tag == "ac:emoticon" else [])]
        if text := next(filter(None, map(attributes.get, names)), None):
            node.replace_with(text)
        elif node.attributes.get("ac:name") not in ("toc", "anchor"):
            left_out.add(f"what Confluence fills in ({node.attributes.get('ac:name') or 'a mention'})")

"""What a page's styles do to its meaning: they hide text, cross it out, raise or lower it, and number it."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from apps.documents.formats.html.cascade import Style, styled_elements
from apps.documents.formats.inline import LeftOut, shifted, struck

_RAISED = re.compile(r"super|[2-9]\d(\.\d+)?%")
_LOWERED = re.compile(r"sub|-[1-9]\d(\.\d+)?%")
#: As the `type` of a list would name them.
_LIST_TYPES = {
    **dict.fromkeys(["lower-alpha", "lower-latin"], "a"),
    **dict.fromkeys(["upper-alpha", "upper-latin"], "A"),
    **{"lower-roman": "i", "upper-roman": "I", "decimal": "1", "none": "none"},
}
_TICK_OR_CROSS = re.compile("[\u2610-\u2612\u2705\u2713-\u2718\u274c]")


def apply_styles(page: LexborHTMLParser, left_out: LeftOut) -> None:
    """Writes into the page what its styles show, and marks what they hide as `data-unseen`."""
    styled = styled_elements(page)
    _mark_text(styled)
    for node, style in styled:
        is_hidden = style.get("display") == "none" or style.get("visibility") == "hidden"
        # A page that hides itself whole does so only until its script has run.
        if is_hidden and node.tag not in ("html", "body"):
            if node.text(strip=True):
                left_out.add("hidden text")
            node.attrs["data-unseen"] = ""
        elif node.parent:
            _add_what_is_drawn(node, style, left_out)


def _mark_text(styled: list[tuple[LexborNode, Style]]) -> None:
    texts: dict[int, LexborNode] = {}
    shifts: dict[int, int] = {}
    crossed_out: set[int] = set()
    for node, style in styled:
        alignment = style.get("vertical-align", "")
        shift = bool(_RAISED.fullmatch(alignment)) - bool(_LOWERED.fullmatch(alignment))
        is_crossed_out = "line-through" in style.get("text-decoration", "")
        for text in _texts_in(node) if shift or is_crossed_out else []:
            texts[text.mem_id] = text
            shifts[text.mem_id] = shift or shifts.get(text.mem_id, 0)
            if is_crossed_out:
                crossed_out.add(text.mem_id)
    for id, text in texts.items():
        marked = shifted(text.text_content or "", shifts[id])
        text.replace_with(f" {struck(marked)} " if id in crossed_out and marked.strip() else marked)


def _add_what_is_drawn(node: LexborNode, style: Style, left_out: LeftOut) -> None:
    if style.get("display") == "block" and node.tag in ("span", "a", "b", "strong", "small", "label"):
        node.insert_before(" ")
        node.insert_after(" ")
    if node.tag == "ol":
        named = (_LIST_TYPES[word] for word in style.get("list-style", "").split() if word in _LIST_TYPES)
        node.attrs["type"] = next(named, node.attributes.get("type") or "1")
    content = style.get("before", "") + style.get("after", "")
    if sign := _TICK_OR_CROSS.search(content):
        (node.child.insert_before if node.child else node.insert_child)(f" {sign[0]} ")
    elif "counter" in content:
        left_out.add("numbers that the page's styles count")


def _texts_in(node: LexborNode) -> list[LexborNode]:
    texts: list[LexborNode] = []
    waiting = [node]
    while waiting:
        for child in waiting.pop().iter(include_text=True):
            (texts if child.tag == "-text" else waiting).append(child)
    return texts

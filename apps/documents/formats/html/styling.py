"""What a page's styles do to its meaning: they hide text, cross it out, and raise or lower it."""

from collections import defaultdict
from collections.abc import Iterator

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from apps.documents.formats.inline import LeftOut, shifted, struck

_PROPERTIES = ("display", "visibility", "text-decoration", "text-decoration-line", "vertical-align")
_BY_TAG = {
    "del, s, strike": {"text-decoration": "line-through"},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    "[hidden]:not([hidden=until-found])": {"display": "none"},
}
_SHIFTS = {"super": 1, "sub": -1}


def apply_styles(page: LexborHTMLParser, left_out: LeftOut) -> None:
    """Removes what is hidden, and writes the other marks into the text.

    A later rule wins over an earlier one. Which is more specific is not worked out, so text that any rule of a style
    sheet shows is kept.
    """
    nodes: dict[int, LexborNode] = {}
    styles = defaultdict[int, dict[str, str]](dict)
    for node, declared, is_inline in _declarations(page):
        nodes[node.mem_id], style = node, styles[node.mem_id]
        was_shown = style.get("display", "none") != "none" and not is_inline
        style.update(declared | ({"display": style["display"]} if was_shown else {}))

    # Each text with its shift, by its id.
    raised_or_lowered: dict[int, tuple[LexborNode, int]] = {}
    crossed_out: dict[int, tuple[LexborNode, int]] = {}
    hidden = {}
    for id, style in styles.items():
        if style.get("display") == "none" or style.get("visibility") == "hidden":
            hidden[id] = nodes[id]
        if shift := _SHIFTS.get(style.get("vertical-align", "")):
            raised_or_lowered |= {text.mem_id: (text, shift) for text in _texts_in(nodes[id])}
        if "line-through" in style.get("text-decoration", ""):
            crossed_out |= {text.mem_id: (text, 0) for text in _texts_in(nodes[id])}
    for id, (text, shift) in (crossed_out | raised_or_lowered).items():
        marked = shifted(text.text_content or "", shift)
        text.replace_with(f" {struck(marked)} " if id in crossed_out and marked.strip() else marked)
    # A page that hides itself whole does so only until its script has run.
    for node in (node for node in hidden.values() if node.tag not in ("html", "body")):
        if node.text(strip=True):
            left_out.add("hidden text")
        node.attrs["data-unseen"] = ""


def _texts_in(node: LexborNode) -> list[LexborNode]:
    texts: list[LexborNode] = []
    waiting = [node]
    while waiting:
        for child in waiting.pop().iter(include_text=True):
            (texts if child.tag == "-text" else waiting).append(child)
    return texts


def _declarations(page: LexborHTMLParser) -> Iterator[tuple[LexborNode, dict[str, str], bool]]:
    """Each element with what is declared for it, and whether that is in its own `style`."""
    for selector, declared in [*_BY_TAG.items(), *_rules_in(page)]:
        try:
            yield from ((node, declared, False) for node in page.css(selector))
        except SelectolaxError:  # A selector that matches no element by itself, such as one for ::before.
            continue
    for node in page.css(":is([style*=display i], [style*=visibility i], [style*=decoration i], [style*=-align i])"):
        yield node, _declared_in(node.attributes.get("style") or ""), True


def _rules_in(page: LexborHTMLParser) -> Iterator[tuple[str, dict[str, str]]]:
    """A rule for some screens only can show an element, but not hide it."""
    for sheet in page.css("style:not([media=print])"):
        for rule in tinycss2.parse_stylesheet(sheet.text(), skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule" and (declared := _declared_in(rule.content)):
                yield tinycss2.serialize(rule.prelude), declared
            elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
                inner = (each for each in tinycss2.parse_rule_list(rule.content) if each.type == "qualified-rule")
                for each in inner:
                    if (display := _declared_in(each.content).get("display", "none")) != "none":
                        yield tinycss2.serialize(each.prelude), {"display": display}


def _declared_in(block: object) -> dict[str, str]:
    declarations = (each for each in tinycss2.parse_blocks_contents(block) if each.type == "declaration")
    return {
        each.lower_name.removesuffix("-line"): tinycss2.serialize(each.value).strip().lower()
        for each in declarations
        if each.lower_name in _PROPERTIES
    }

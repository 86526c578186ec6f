"""Which of a page's own styles hold for each element. Only the properties that can change the meaning are followed."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import tinycss2
from more_itertools import split_at
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

Style = dict[str, str]

#: By the name that is written, the name that is kept. A pseudo-element's `content` is kept as `before` or `after`.
_PROPERTIES = {
    **{name: name for name in ("display", "visibility", "vertical-align", "content")},
    **dict.fromkeys(["text-decoration", "text-decoration-line"], "text-decoration"),
    **dict.fromkeys(["list-style", "list-style-type"], "list-style"),
}
_BY_TAG = {
    "del, s, strike": {"text-decoration": "line-through"},
    "sup": {"vertical-align": "super"},
    "sub": {"vertical-align": "sub"},
    "[hidden]:not([hidden=until-found])": {"display": "none"},
}
_WITH_OWN_STYLE = ":is([style*=display i], [style*=visibility i], [style*=decoration i], [style*=-align i], ol[style])"


class _Rule(NamedTuple):
    #: As in CSS, the numbers of ids, classes and tags decide. A rule for some screens only loses to any other.
    precedence: tuple[int, ...]
    selector: str
    style: Style


def styled_elements(page: LexborHTMLParser) -> list[tuple[LexborNode, Style]]:
    nodes: dict[int, LexborNode] = {}
    styles = defaultdict[int, Style](dict)
    for node, style in _declarations(page):
        nodes[node.mem_id] = node
        styles[node.mem_id].update(style)
    return [(nodes[id], style) for id, style in styles.items()]


def _declarations(page: LexborHTMLParser) -> Iterator[tuple[LexborNode, Style]]:
    """The declarations in order of priority, with the winning ones last."""
    written = sorted(_rules_in(page), key=lambda rule: rule.precedence)
    for selector, style in [*_BY_TAG.items(), *((rule.selector, rule.style) for rule in written)]:
        try:
            yield from ((node, style) for node in page.css(selector))
        except SelectolaxError:  # A selector that matches no element, such as one for ::selection.
            continue
    for node in page.css(_WITH_OWN_STYLE):
        yield node, _declared_in(node.attributes.get("style") or "")


def _rules_in(page: LexborHTMLParser) -> Iterator[_Rule]:
    """A rule for some screens only can show an element, but not hide it."""
    for sheet in page.css("style:not([media=print])"):
        for rule in tinycss2.parse_stylesheet(sheet.text(), skip_comments=True, skip_whitespace=True):
            if rule.type == "qualified-rule" and (style := _declared_in(rule.content)):
                yield from _for_each_selector(rule.prelude, style, for_some_screens=False)
            elif rule.type == "at-rule" and rule.lower_at_keyword == "media" and rule.content:
                for inner in tinycss2.parse_rule_list(rule.content):
                    display = _declared_in(inner.content).get("display") if inner.type == "qualified-rule" else None
                    if display not in (None, "none"):
                        yield from _for_each_selector(inner.prelude, {"display": "revert"}, for_some_screens=True)


def _for_each_selector(prelude: list[Any], style: Style, *, for_some_screens: bool) -> Iterator[_Rule]:
    for tokens in split_at(prelude, lambda token: token == ","):
        ids = sum(token.type == "hash" for token in tokens)
        classes = sum(token in (".", ":") or token.type == "[] block" for token in tokens)
        names = sum(token.type == "ident" for token in tokens)
        precedence, selector = (for_some_screens, ids, classes, names), tinycss2.serialize(tokens).strip()
        element, _, pseudo_element = selector.rpartition(":")
        if pseudo_element not in ("before", "after"):
            yield _Rule(precedence, selector, style)
        elif "content" in style:
            yield _Rule(precedence, element.rstrip(":"), {pseudo_element: style["content"]})


def _declared_in(block: object) -> Style:
    declarations = (each for each in tinycss2.parse_blocks_contents(block) if each.type == "declaration")
    return {
        _PROPERTIES[each.lower_name]: tinycss2.serialize(each.value).strip().lower()
        for each in declarations
        if each.lower_name in _PROPERTIES
    }

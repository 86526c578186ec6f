"""Reading WordprocessingML. python-docx's own objects skip content controls, text boxes and tracked insertions."""

from collections.abc import Iterable, Iterator
from typing import Any

from docx.oxml.ns import nsmap, qn

#: One of python-docx's XML elements.
Element = Any

W = qn("w:p").removesuffix("p")
VALUE = W + "val"


def nearest(element: Element, *tags: str) -> Iterator[Element]:
    """The descendants with these tags, without looking inside them."""
    for child in element:
        yield from [child] if child.tag in tags else nearest(child, *tags)


def first_value(elements: Iterable[Element], path: str) -> str | None:
    """A switch that is there without a value is on."""
    for element in elements:
        if (found := element.find(path, nsmap)) is not None:
            return str(found.get(VALUE, "1"))
    return None


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off")


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


class Styles:
    def __init__(self, styles: Element) -> None:
        self._by_id = {style.get(W + "styleId"): style for style in styles.findall(W + "style")}
        paragraph_styles = (id for id, style in self._by_id.items() if style.get(W + "type") == "paragraph")
        self._default = next((id for id in paragraph_styles if is_on(self._by_id[id].get(W + "default"))), None)

    def of_paragraph(self, style_id: str | None) -> list[Element]:
        return self.chain(style_id if style_id in self._by_id else self._default)

    def chain(self, style_id: str | None) -> list[Element]:
        """A style, and those that it is based on."""
        styles: list[Element] = []
        while (style := self._by_id.get(style_id)) is not None and style not in styles:
            styles.append(style)
            style_id = first_value([style], "w:basedOn")
        return styles

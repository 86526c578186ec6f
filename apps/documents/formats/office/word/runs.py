"""The text of a Word paragraph. Each element is read, known to show nothing, or named in a warning."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from apps.documents.formats.inline import PLAIN, TICKED, UNTICKED, LeftOut, Marks, joined
from apps.documents.formats.office.drawings import describe_drawing
from apps.documents.formats.office.equations import MATH, equation_of
from apps.documents.formats.office.symbols import as_drawn, is_symbol_font
from apps.documents.formats.office.word.markup import VALUE, Element, Styles, W, first_value, is_on, local_name

Run = tuple[str, Marks]

#: These elements only wrap other content, which is read as if they were not there.
WRAPPERS = {"sdt", "sdtContent", "customXml", "ins", "moveTo", "hyperlink", "smartTag", "fldSimple", "dir", "bdo"}
_SHOW_NOTHING = {
    *("pPr", "rPr", "sectPr", "tcPr", "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr", "rubyPr", "rt", "proofErr"),
    *("lastRenderedPageBreak", "softHyphen", "commentReference", "annotationRef", "footnoteRef", "endnoteRef"),
    *("separator", "continuationSeparator", "pgNum", "fldData"),
}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PROPERTIES = {W + name: name for name in ("strike", "dstrike", "vanish", "vertAlign", "position", "rStyle")}
#: In half points. A smaller shift only lines text up, as converters from PDF do.
_LEAST_SHIFT = 5
#: Fields that Word works out as it draws them, so that the file has no result.
_DRAWN_FIELDS = ("EQ", "SYMBOL", "MACROBUTTON", "AUTONUM", "LISTNUM")


def shows_nothing(name: str) -> bool:
    """The start and the end of a range, such as a bookmark, are only marks."""
    return name in _SHOW_NOTHING or name.endswith(("Start", "End"))


@dataclass
class _Field:
    code: str = ""
    has_result: bool = False


@dataclass
class TextReader:
    styles: Styles
    left_out: LeftOut
    #: Each footnote and endnote, by the name and the id of the element that refers to it.
    notes: dict[tuple[str, str], str] = field(default_factory=dict)
    #: The fields that have begun and not ended, outermost first.
    _fields: list[_Field] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._of_styles = cache(self._of_styles)  # type: ignore[method-assign]

    def text_of(self, paragraph: Element) -> str:
        return joined(self._runs_in(paragraph, paragraph.style))

    def _runs_in(self, container: Element, style_id: str | None) -> Iterator[Run]:
        for child in container:
            name = local_name(child)
            if child.tag in (MATH + "oMath", MATH + "oMathPara"):
                yield equation_of(child, self.left_out), PLAIN
            elif name == "r":
                yield from self._run(child, style_id)
            elif name in WRAPPERS or name == "rubyBase":
                yield from self._runs_in(child, style_id)
            elif not shows_nothing(name):
                self.left_out.add(f"content of a sort that is not known ({name})")

    def _run(self, run: Element, style_id: str | None) -> Iterator[Run]:
        own = _properties_of(run)
        properties = self._of_styles(style_id, own.get("rStyle")) | own
        if is_on(properties.get("vanish")):
            if run.findtext(W + "t", "").strip():
                self.left_out.add("hidden text")
            return
        marks, font = _marks_of(properties), properties.get("font")
        for child in run:
            name = local_name(child)
            if name in ("fldChar", "instrText"):
                yield self._follow_field(child), marks
            elif not all(each.has_result for each in self._fields):
                continue  # This text is part of a field's code, which Word does not show.
            elif name == "t":
                text = child.text or ""
                yield as_drawn(text, font, self.left_out) if font else text, marks
            elif name == "ruby":
                yield from self._runs_in(child, style_id)
            elif name in ("footnoteReference", "endnoteReference"):
                yield f" [{self.notes.get((name, child.get(W + 'id')), '')}]", PLAIN
            else:
                yield self._other(name, child), marks

    def _other(self, name: str, element: Element) -> str:
        if name in _CHARACTERS:
            return _CHARACTERS[name]
        if name == "sym":
            return as_drawn(chr(int(element.get(W + "char", "20"), 16)), element.get(W + "font", ""), self.left_out)
        if name in ("drawing", "pict", "object"):
            return describe_drawing(element, self.left_out)
        if not shows_nothing(name):
            self.left_out.add(f"content of a sort that is not known ({name})")
        return ""

    def _follow_field(self, element: Element) -> str:
        """Gives what a form's field shows, where the file has it as a setting and not as text."""
        step = element.get(W + "fldCharType")
        if step == "begin":
            self._fields.append(_Field())
            return _form_value(element)
        if not self._fields:
            return ""
        if step == "separate":
            self._fields[-1].has_result = True
        elif step == "end":
            ended = self._fields.pop()
            if not ended.has_result and ended.code.strip().upper().startswith(_DRAWN_FIELDS):
                self.left_out.add(f"what a field shows ({ended.code.split()[0]})")
        else:
            self._fields[-1].code += element.text or ""
        return ""

    def end_open_fields(self) -> None:
        """A field's code that never ends must not take the rest of the document along."""
        self._fields = [each for each in self._fields if each.has_result]

    def _of_styles(self, paragraph_style: str | None, run_style: str | None) -> dict[str, str]:
        nearest_last = reversed([*self.styles.chain(run_style), *self.styles.of_paragraph(paragraph_style)])
        return {name: value for style in nearest_last for name, value in _properties_of(style).items()}


def _properties_of(holder: Element) -> dict[str, str]:
    """Those of a run or a style that change what its text says. `font` is set only for a font of symbols."""
    found = {}
    for element in holder.iterfind(f"{W}rPr/*"):
        if name := _PROPERTIES.get(element.tag):
            found[name] = element.get(VALUE, "1")
        elif element.tag == W + "rFonts" and (font := element.get(W + "ascii")):
            found["font"] = font if is_symbol_font(font) else ""
    return found


def _marks_of(properties: dict[str, str]) -> Marks:
    if not properties:
        return PLAIN
    position = properties.get("position", "0")
    half_points = float(re.sub(r"[a-z]+$", "", position)) * (2 if position.endswith("pt") else 1)
    by_position = (half_points >= _LEAST_SHIFT) - (half_points <= -_LEAST_SHIFT)
    shift = {"superscript": 1, "subscript": -1}.get(properties.get("vertAlign", ""), by_position)
    return Marks(is_on(properties.get("strike")) or is_on(properties.get("dstrike")), shift)


def _form_value(beginning: Element) -> str:
    if (box := beginning.find(f"{W}ffData/{W}checkBox")) is not None:
        return TICKED if is_on(first_value([box], "w:checked") or first_value([box], "w:default")) else UNTICKED
    if (choices := beginning.find(f"{W}ffData/{W}ddList")) is not None:
        chosen = int(first_value([choices], "w:result") or first_value([choices], "w:default") or 0)
        return "".join(entry.get(VALUE, "") for entry in choices.findall(W + "listEntry")[chosen : chosen + 1])
    return ""

"""Office's equations as one line of text, such as `R=demand/52+40`."""

from typing import Any

from apps.documents.formats.inline import LeftOut, bracketed, set_apart

MATH = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
#: These only hold other parts, one after the other.
_CONTAINERS = {
    "oMath",
    "oMathPara",
    "e",
    "r",
    "num",
    "den",
    "sub",
    "sup",
    "deg",
    "lim",
    "fName",
    "box",
    "borderBox",
    "ins",
}


def equation_of(element: Any, left_out: LeftOut) -> str:
    name = element.tag.rpartition("}")[2]

    def part(child: str) -> str:
        return "".join(parts(child))

    def parts(child: str, parent: Any = element) -> list[str]:
        return [equation_of(each, left_out) for each in parent.findall(MATH + child)]

    def setting(child: str, default: str) -> str:
        found = element.find(f"{MATH}{name}Pr/{MATH}{child}")
        return default if found is None else str(found.get(MATH + "val", ""))

    def scripts() -> str:
        return "".join(sign + bracketed(text) for sign, text in [("_", part("sub")), ("^", part("sup"))] if text)

    match name:
        case "t":
            return element.text or ""
        case "f" if setting("type", "") == "noBar":
            return f"{bracketed(part('num'))} over {bracketed(part('den'))}"
        case "f":
            return _apart(element, f"{bracketed(part('num'))}/{bracketed(part('den'))}")
        case "sSup" | "sSub" | "sSubSup":
            return _apart(element, bracketed(part("e")) + scripts())
        case "sPre":
            return f"{scripts()} {part('e')}"
        case "rad":
            return f"root({part('deg')}, {part('e')})" if part("deg") else f"\N{SQUARE ROOT}({part('e')})"
        case "d":
            return setting("begChr", "(") + setting("sepChr", "|").join(parts("e")) + setting("endChr", ")")
        case "nary":
            sign = setting("chr", "\N{INTEGRAL}")
            return f"{sign}{scripts()} {bracketed(part('e'))}"
        case "func":
            return f"{part('fName')} {bracketed(part('e'))}"
        case "limLow" | "limUpp":
            return part("e") + ("_" if name == "limLow" else "^") + bracketed(part("lim"))
        case "acc":
            return bracketed(part("e")) + setting("chr", "\N{COMBINING CIRCUMFLEX ACCENT}")
        case "bar":
            return bracketed(part("e")) + "\N{COMBINING OVERLINE}"
        case "eqArr" | "oMathPara":
            return "; ".join(parts("e") + parts("oMath"))
        case "m":
            return "; ".join(", ".join(parts("e", row)) for row in element.findall(MATH + "mr"))
        case _ if name.endswith("Pr") or name == "del":
            return ""
    text = "".join(equation_of(child, left_out) for child in element)
    if text and name not in _CONTAINERS:
        left_out.add("the layout of a part of an equation")
    return text


def _apart(element: Any, term: str) -> str:
    before, after = (
        "" if each is None else "".join(each.itertext()) for each in (element.getprevious(), element.getnext())
    )
    is_fraction = element.tag == MATH + "f"
    if is_fraction and after and element.getnext().tag == MATH + "d":
        after = "("  # A delimiter's brackets are stored as a setting, and not as text.
    return set_apart(term, before, after, is_fraction=is_fraction)

"""The numbers that Word puts before headings and list items, such as `1.2` and `(b)`. The file does not hold them."""

import re
from dataclasses import dataclass

from apps.documents.formats.inline import LeftOut
from apps.documents.formats.numerals import numeral
from apps.documents.formats.office.symbols import as_bullet
from apps.documents.formats.office.word.markup import Element, Styles, W, first_value, is_on

_LEVELS = 9
_STYLES = {
    "decimal": "1",
    "decimalZero": "01",
    "lowerLetter": "a",
    "upperLetter": "A",
    "lowerRoman": "i",
    "upperRoman": "I",
}


@dataclass(frozen=True)
class _Level:
    format: str = "bullet"
    #: Such as `%1.%2`, where each stands for the count of that level.
    template: str = ""
    start: int = 1
    #: Its count begins again after an item of this level or a higher one, counted from 1. None for any higher one.
    restarts_after: int | None = None
    shows_only_digits: bool = False
    style_id: str | None = None
    font: str | None = None


@dataclass(frozen=True)
class _List:
    levels: list[_Level]
    #: By level. Lists with one definition share these, and so go on counting where the other stopped.
    counts: dict[int, int]


class Numbering:
    def __init__(self, definitions: Element | None, styles: Styles, left_out: LeftOut) -> None:
        parts = [] if definitions is None else list(definitions)
        self._definitions = {each.get(W + "abstractNumId"): each for each in parts if each.tag == W + "abstractNum"}
        self._instances = {each.get(W + "numId"): each for each in parts if each.tag == W + "num"}
        self._styles, self._left_out = styles, left_out
        self._lists: dict[str, _List] = {}
        self._counts: dict[str | None, dict[int, int]] = {}

    def next_item(self, sources: list[Element]) -> tuple[int, str] | None:
        """The level and the marker of a paragraph that is in a list. `sources` are the paragraph and its styles."""
        list_id = first_value(sources, "w:pPr/w:numPr/w:numId")
        if list_id is None or list_id not in self._instances:
            return None
        if list_id not in self._lists:
            self._lists[list_id] = self._begin(self._instances[list_id])
        items = self._lists[list_id]
        depth = _depth_of(sources, items.levels)
        for above in range(depth):
            items.counts.setdefault(above, items.levels[above].start)
        items.counts[depth] = items.counts.get(depth, items.levels[depth].start - 1) + 1
        for deeper in range(depth + 1, _LEVELS):
            after = items.levels[deeper].restarts_after
            if after is None or depth < after:
                items.counts.pop(deeper, None)
        return depth, self._marker(items, items.levels[depth])

    def _begin(self, instance: Element) -> _List:
        definition_id = self._definition_id(instance)
        definition = self._definitions.get(definition_id)
        written = [*([] if definition is None else definition.findall(W + "lvl")), *instance.iter(W + "lvl")]
        by_depth = {int(each.get(W + "ilvl", 0)): _level_of(each) for each in written}
        counts = self._counts.setdefault(definition_id, {})
        for override in instance.findall(W + "lvlOverride"):
            if start := first_value([override], "w:startOverride"):
                counts[int(override.get(W + "ilvl", 0))] = int(start) - 1
        return _List([by_depth.get(depth, _Level()) for depth in range(_LEVELS)], counts)

    def _definition_id(self, instance: Element) -> str | None:
        """A definition may only point to a list style, which has the real one."""
        own = first_value([instance], "w:abstractNumId")
        style_id = first_value([self._definitions[own]], "w:numStyleLink") if own in self._definitions else None
        linked = self._instances.get(first_value(self._styles.chain(style_id), "w:pPr/w:numPr/w:numId"))
        return own if style_id is None or linked is None else first_value([linked], "w:abstractNumId")

    def _marker(self, items: _List, level: _Level) -> str:
        if level.format == "bullet":
            return as_bullet(level.template, level.font)

        def count_of(match: re.Match[str]) -> str:
            depth = int(match[1]) - 1
            shown = items.levels[depth]
            if shown.format in ("none", "bullet"):
                return ""
            if shown.format not in _STYLES:
                self._left_out.add(f"a list's numbers in the style {shown.format}, for which digits stand")
            style = "1" if level.shows_only_digits else _STYLES.get(shown.format, "1")
            return numeral(items.counts.get(depth, shown.start), style)

        return re.sub(r"%([1-9])", count_of, level.template)


def _level_of(element: Element) -> _Level:
    restarts_after, fonts = first_value([element], "w:lvlRestart"), element.find(f"{W}rPr/{W}rFonts")
    return _Level(
        format=first_value([element], ".//w:numFmt") or "decimal",
        template=first_value([element], "w:lvlText") or "",
        start=int(first_value([element], "w:start") or 0),
        restarts_after=int(restarts_after) if restarts_after else None,
        shows_only_digits=is_on(first_value([element], "w:isLgl")),
        style_id=first_value([element], "w:pStyle"),
        font=None if fonts is None else fonts.get(W + "ascii"),
    )


def _depth_of(sources: list[Element], levels: list[_Level]) -> int:
    """A heading's style need not name its level, since the level names the style."""
    if written := first_value(sources[:1], "w:pPr/w:numPr/w:ilvl"):
        return min(max(int(written), 0), _LEVELS - 1)
    style_ids = [style.get(W + "styleId") for style in sources[1:]]
    linked = (depth for id in style_ids for depth, level in enumerate(levels) if level.style_id == id)
    return next(linked, min(int(first_value(sources, "w:pPr/w:numPr/w:ilvl") or 0), _LEVELS - 1))

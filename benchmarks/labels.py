"""Judging a context by a query's labels. docs/performance.md says what each figure means."""

import html
import statistics
from collections import defaultdict
from collections.abc import Iterable, Sequence

from benchmarks.datasets import Row

Figures = dict[str, float]


def labels_of_passage(path: str, headings: Iterable[str]) -> set[str]:
    """A passage stands for its file, and for each section that it is in."""
    return {path, *(f"{path}#{_plain(heading)}" for heading in headings)}


def labels_in(query: Row, field: str) -> set[str]:
    parts = (label.partition("#") for label in query.get(field, ()))
    return {path + mark + _plain(heading) for path, mark, heading in parts}


def figures_of(query: Row, text: str, entries: Sequence[set[str]]) -> Figures:
    """`entries` has the labels of each memory that the context holds."""
    relevant, outdated = labels_in(query, "relevant"), labels_in(query, "outdated")
    if not relevant:
        return {"silent": not text}
    told = set[str]().union(*entries)
    helpful = relevant | outdated | labels_in(query, "useful")
    figures = {
        "evidence": len(relevant & told) / len(relevant),
        "precision": sum(bool(labels & helpful) for labels in entries) / max(len(entries), 1),
        "entries": len(entries),
    }
    if answers := query.get("answers"):
        figures["answer"] = statistics.fmean(_folded(answer) in _folded(text) for answer in answers)
    if outdated:
        figures["current told"] = bool(relevant & told)
        figures["outdated alone"] = bool(outdated & told) and not relevant & told
    return figures


def means_by_kind(results: Iterable[tuple[Row, Figures]]) -> dict[str, str]:
    values: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for query, figures in results:
        for kind in dict.fromkeys(["all", query.get("kind", "all")]):
            for name, value in figures.items():
                values[kind][name].append(value)
    return {
        kind: ", ".join(f"{name} {statistics.fmean(each):.2f}" for name, each in of_kind.items())
        for kind, of_kind in values.items()
    }


def _folded(text: str) -> str:
    return " ".join(html.unescape(text).casefold().split())


def _plain(heading: str) -> str:
    return _folded(heading.translate(str.maketrans("", "", "`*_\\")))

"""The straight lines that are drawn on a page, and the lattices that they make where they cross."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, NamedTuple

import pypdfium2
from more_itertools import split_when
from pypdfium2 import raw as pdfium

from apps.documents.formats.pdf.frame import Frame

#: In points. Lines that come this close count as touching, and a filled box this thin as a line.
_SNAP = 3
#: Beyond this a page is a map or a drawing.
_MOST_STROKES = 20_000
_MOST_COLUMNS = 500


class Rule(NamedTuple):
    #: The y of a horizontal rule, or the x of a vertical one.
    at: float
    start: float
    end: float


@dataclass(frozen=True)
class Lattice:
    horizontals: list[Rule]
    verticals: list[Rule]


def lattices_on(page: pypdfium2.PdfPage, frame: Frame) -> list[Lattice]:
    horizontals, verticals = [], []
    for (x1, y1), (x2, y2) in islice(_strokes(page, frame), _MOST_STROKES):
        if abs(y1 - y2) < 1 < abs(x1 - x2):
            horizontals.append(Rule(y1, min(x1, x2), max(x1, x2)))
        elif abs(x1 - x2) < 1 < abs(y1 - y2):
            verticals.append(Rule(x1, min(y1, y2), max(y1, y2)))
    return list(_connected(_joined(horizontals), _joined(verticals)))


def is_ruled(rules: list[Rule], at: float, along: float) -> bool:
    return any(rule.at == at and rule.start < along < rule.end for rule in rules)


def _strokes(page: pypdfium2.PdfPage, frame: Frame) -> Iterator[tuple[tuple[float, float], tuple[float, float]]]:
    """The straight pieces of every outline. A cell's shading is no outline."""
    fill, is_stroked = ctypes.c_int(), ctypes.c_int()
    x, y = ctypes.c_float(), ctypes.c_float()
    for path, matrix in _paths(page):
        pdfium.FPDFPath_GetDrawMode(path, fill, is_stroked)
        figures: list[list[tuple[float, float]]] = [[]]
        for index in range(min(pdfium.FPDFPath_CountSegments(path), _MOST_STROKES)):
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            if pdfium.FPDFPathSegment_GetType(segment) != pdfium.FPDF_SEGMENT_LINETO:
                figures.append([])
            figures[-1].append(frame.point(*matrix.on_point(x.value, y.value)))
        for points in figures:
            if is_stroked.value or _is_thin(points):
                yield from pairwise(points)


def _is_thin(points: list[tuple[float, float]]) -> bool:
    return any(max(values) - min(values) <= _SNAP for values in zip(*points, strict=True))


def _paths(page: pypdfium2.PdfPage) -> Iterator[tuple[Any, pypdfium2.PdfMatrix]]:
    """Each drawn path, with the matrix that places it on the page through the forms that hold it."""
    waiting = [
        (pdfium.FPDFPage_GetObject(page.raw, index), pypdfium2.PdfMatrix())
        for index in range(pdfium.FPDFPage_CountObjects(page.raw))
    ]
    own = pdfium.FS_MATRIX()
    for item, outer in waiting:
        kind = pdfium.FPDFPageObj_GetType(item)
        if kind in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_FORM):
            pdfium.FPDFPageObj_GetMatrix(item, own)
            matrix = pypdfium2.PdfMatrix.from_raw(own).multiply(outer)
            if kind == pdfium.FPDF_PAGEOBJ_PATH:
                yield item, matrix
            else:
                inner = range(pdfium.FPDFFormObj_CountObjects(item))
                waiting += [(pdfium.FPDFFormObj_GetObject(item, index), matrix) for index in inner]


def _joined(pieces: list[Rule]) -> list[Rule]:
    """Programs draw a long rule cell by cell, and a double rule as two."""
    rules: list[Rule] = []
    for level in split_when(sorted(pieces), lambda one, other: other.at - one.at > _SNAP):
        at, first = level[0].at, len(rules)
        for _, start, end in sorted(level, key=lambda piece: piece.start):
            if len(rules) > first and start <= rules[-1].end + _SNAP:
                rules[-1] = rules[-1]._replace(end=max(end, rules[-1].end))
            else:
                rules.append(Rule(at, start, end))
    return [rule for rule in rules if rule.end - rule.start > 2 * _SNAP]


def _connected(horizontals: list[Rule], verticals: list[Rule]) -> Iterator[Lattice]:
    groups: list[tuple[set[Rule], set[Rule]]] = []
    for vertical in verticals[:_MOST_COLUMNS]:
        crossed = {rule for rule in horizontals if _reaches(rule, vertical.at) and _reaches(vertical, rule.at)}
        touched = [group for group in groups if group[0] & crossed]
        groups = [group for group in groups if not group[0] & crossed]
        groups.append((crossed.union(*(each[0] for each in touched)), {vertical}.union(*(each[1] for each in touched))))
    for across, down in groups:
        if len({rule.at for rule in across}) > 1 and len({rule.at for rule in down}) > 2:
            yield Lattice(sorted(across), sorted(down))


def _reaches(rule: Rule, position: float) -> bool:
    return rule.start - 2 * _SNAP <= position <= rule.end + 2 * _SNAP

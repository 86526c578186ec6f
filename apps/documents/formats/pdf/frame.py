"""Positions on a page: in points from its top left, with the page turned so that most of its text runs across."""

import ctypes
from typing import Any

import pypdfium2
from pypdfium2 import raw as pdfium


class Frame:
    def __init__(self, page: pypdfium2.PdfPage, quarter_turns: int) -> None:
        self._turns = quarter_turns
        left, bottom, right, top = page.get_bbox()
        self._top = max(self._upright(left, bottom)[1], self._upright(right, top)[1])
        self.height: float = right - left if quarter_turns % 2 else top - bottom
        self._box = pdfium.FS_RECTF()

    def point(self, x: float, y: float) -> tuple[float, float]:
        x, y = self._upright(x, y)
        return x, self._top - y

    def box(self, text_page: Any, index: int) -> tuple[float, float, float]:
        """A character's left and right, and the height of its middle."""
        box = self._box
        pdfium.FPDFText_GetLooseCharBox(text_page, index, box)
        if not self._turns:
            return box.left, box.right, self._top - (box.top + box.bottom) / 2
        (x1, y1), (x2, y2) = self.point(box.left, box.bottom), self.point(box.right, box.top)
        return min(x1, x2), max(x1, x2), (y1 + y2) / 2

    def baseline(self, text_page: Any, index: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.FPDFText_GetCharOrigin(text_page, index, x, y)
        return self.point(x.value, y.value)[1]

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        return [(x, y), (y, -x), (-x, -y), (-y, x)][self._turns]

"""Finding the pages of a PDF that may show print for which the file has no text: scans, and outlined text."""

import ctypes
from typing import Any, NamedTuple

from pypdfium2 import raw

from summkit.documents.formats.pdf.drawing import IMAGE, PATH, Box, drawn_on
from summkit.documents.formats.pdf.words import Word

MARGIN = 0.09
"""The share of a scan's height, at its top and its foot, where real text is a number, a stamp or a scanner's line."""
_MOST_LETTERS = 400  # Of real text between the margins, beside a scan of half the page or more.
_LEAST_SIDE = 500  # In pixels. A smaller image beside real text is an illustration.


class Frame(NamedTuple):
    """A page's real words, with the turn and the edges by which they were measured."""

    turn: int
    box: Box
    words: list[Word]

    @property
    def inner_words(self) -> list[Word]:
        _, top, _, bottom = self.box
        margin = MARGIN * (bottom - top)
        return [word for word in self.words if top + margin < word.y < bottom - margin]


def may_be_scan(page: Any, frame: Frame) -> bool:
    """Tell, without rendering the page, whether it has little text and much else, and no OCR of its own."""
    letters = sum(len(word.text) for word in frame.inner_words)
    if letters > _MOST_LETTERS or sum(word.ink.paint == "none" for word in frame.words) > 20:
        return False
    (width, height), area, segments = page.get_size(), 0.0, 0
    for each in drawn_on(page, IMAGE, PATH):
        if each.kind == IMAGE:
            left, bottom, right, top = each.box
            raw.FPDFImageObj_GetImagePixelSize(each.raw, across := ctypes.c_uint(), down := ctypes.c_uint())
            if not letters or max(across.value, down.value) >= _LEAST_SIDE:
                area += (right - left) * (top - bottom)
        else:
            segments += raw.FPDFPath_CountSegments(each.raw)
    if not frame.words:
        return area > 0 or segments > 100
    covered = area / (width * height or 1)
    return (covered > 0.05 and letters < 2 * covered * _MOST_LETTERS) or segments > 1000 + 40 * letters

"""Finding the pages of a PDF that show print for which the file has no text: scans, and text drawn as outlines."""

import ctypes
from typing import Any, NamedTuple

from pypdfium2 import raw

from summkit.documents.formats.pdf.drawing import IMAGE, PATH, TEXT, Box, drawn_on, picture_of
from summkit.documents.formats.pdf.ocr.print_finding import SIDE, SURE_PRINT, amount_of_print
from summkit.documents.formats.pdf.ocr.scans import FEWEST_PIXELS, LONGEST_SIDE, MARGIN, MOST_PIXELS, Scan
from summkit.documents.formats.pdf.words import Word

_MOST_LETTERS = 400  # Of real text between the margins, beside a scan of half the page or more.
_LEAST_SIDE = 500  # In pixels. A smaller image beside real text is an illustration.
_DOTS_A_POINT = 300 / 72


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


def scan_of(number: int, page: Any, frame: Frame) -> Scan | None:
    """Render the page without its real text, and return it if it shows more print than that text accounts for."""
    for each in drawn_on(page, TEXT):
        raw.FPDFPageObj_SetIsActive(each.raw, False)
    width, height = (max(each, 1) for each in page.get_size())

    def scale_for(pixels: float) -> float:
        return min((pixels / (width * height)) ** 0.5, LONGEST_SIDE / max(width, height))

    small = picture_of(page, frame.turn, scale := scale_for(SIDE**2 / 2**0.5))
    for word in frame.words:  # They may be the scan's own words, from an earlier OCR.
        x, y = word.left - frame.box[0], word.y - frame.box[1]
        edges = x, y - word.size, x + word.right - word.left, y + word.size / 3
        small.paste(255, [round(min(max(scale * each, 0), LONGEST_SIDE)) for each in edges])
    inner = len(frame.inner_words)
    if (amount := amount_of_print(small)) < (SURE_PRINT + inner if inner else 3 if frame.words else 1):
        return None
    pixels = min(max(width * height * _DOTS_A_POINT**2, FEWEST_PIXELS), MOST_PIXELS)
    return Scan(number, picture_of(page, frame.turn, scale_for(pixels)), amount)

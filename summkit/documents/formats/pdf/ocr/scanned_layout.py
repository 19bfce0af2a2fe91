"""Turning what Tesseract read into pages of lines, so that scans get their paragraphs and roles as other pages do."""

import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from statistics import median

from summkit.documents.formats.pdf.lines import Page, page_of
from summkit.documents.formats.pdf.ocr.tesseract import LEGIBLE, Reading, ReadLine, ReadWord, confidence
from summkit.documents.formats.pdf.right_to_left import is_mostly_right_to_left
from summkit.documents.formats.pdf.words import HYPHEN, Font, Word

_HEADING = re.compile(r"\w.{2,80}[^\W\d]")
_MISREAD_BULLET = re.compile("[eo»«¢°©®*+=.]")
_LAST_HYPHEN = re.compile(r"(?<=[^\W\d])-\Z")


def scanned_pages(readings: Mapping[int, Reading], usual: float) -> list[Page]:
    """Lay out pages by their numbers, at the scale at which their ordinary type has the `usual` size in points."""
    shares = [
        size / max(reading.size)
        for reading in readings.values()
        for lines in reading.paragraphs
        for line, size in zip(lines, _sizes(lines), strict=True)
        for word in line.words
        if word.confidence > LEGIBLE
    ]
    side = usual / median(shares or [1])
    return [_page(number, reading, side / max(reading.size), usual) for number, reading in readings.items()]


def _page(number: int, reading: Reading, scale: float, usual: float) -> Page:
    legible, noise = list[list[ReadLine]](), list[ReadWord]()
    for lines in reading.paragraphs:
        found = [word for line in lines for word in line.words]
        if confidence(found) > LEGIBLE:
            legible.append(lines)
        else:
            noise += found
    slope = median([line.slope for lines in legible for line in lines for _ in line.words] or [0])
    text = "".join(word.text for word in reading.words)
    direction = -1 if is_mostly_right_to_left(text) else 1
    words, widest = [], max((_width(line) for lines in legible for line in lines), default=0)
    for lines in legible:
        for line, pixels in zip(lines, _sizes(lines), strict=True):
            size = scale * pixels
            size = usual if abs(size / usual - 1) < (0.12 if len(lines) > 2 else 0.2) else size
            y = scale * (line.y - slope * line.left)
            stretches = list(_stretches(line))
            # Tesseract doesn't see bold type, so a short line that stands alone without a stop is taken to be in it.
            is_alone = len(lines) == len(stretches) == 1 and _width(line) < 0.75 * widest
            for text, *edges in stretches:
                left, right = sorted(direction * scale * (x + slope * line.y) for x in edges)
                font = Font(bold=is_alone and bool(_HEADING.fullmatch(text)))
                words.append(Word(text, left, right, y, size, font))
    return page_of(number, words, [" ".join(word.text for word in noise)], 0, scale * reading.size[1])


def _sizes(lines: list[ReadLine]) -> list[float]:
    """Even out the sizes in a paragraph. Tesseract's vary with a line's letters, and are too large outside Latin."""
    common = median(line.size for line in lines for _ in line.words)
    pitch = median([abs(below.y - line.y) for line, below in pairwise(lines)] or [common])
    even = min(common, max(pitch, common / 2))
    return [even if 0.7 < line.size / common < 1.3 else line.size for line in lines]


def _width(line: ReadLine) -> float:
    return max(word.right for word in line.words) - line.left


def _stretches(line: ReadLine) -> Iterator[tuple[str, float, float]]:
    """Cut a line only at wide gaps, as between cells. Tesseract has found the columns already."""
    first, *rest = line.words
    gaps = [after.left - before.right for before, after in pairwise(line.words)]
    if _MISREAD_BULLET.fullmatch(first.text) and gaps[1:] and gaps[0] > 1.5 * median(gaps[1:]):
        first = first._replace(text="•")
    parts = [[first]]
    for word in rest:
        before = parts[-1][-1]
        if max(word.left - before.right, before.left - word.right) > 1.8 * line.size:
            parts.append([])
        parts[-1].append(word)
    for part in parts:
        text = _LAST_HYPHEN.sub(HYPHEN, " ".join(word.text for word in part))
        yield text, min(word.left for word in part), max(word.right for word in part)

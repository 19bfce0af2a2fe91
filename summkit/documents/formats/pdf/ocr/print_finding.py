"""Telling pictures of print from photos and blank pages, in a hundredth of the time that OCR takes."""

import re

from PIL import Image, ImageChops

SIDE = 1200
"""The longer side of a page, in pixels, at which print is looked for."""
SURE_PRINT = 15
"""An amount of print that a photo or a diagram seldom has."""
_STRIP = 48
_EDGE = [255 * (step > 28) for step in range(256)]
# Each row of a strip is empty, has a few edges, or has as many as letters do.
_KIND_OF_ROW = b" " * 6 + b"." * 26 + b"#" * 224
_PRINT = re.compile(rb"(?<= )\.{0,12}#{3}[#.]{0,45}(?= )")


def amount_of_print(picture: Image.Image) -> int:
    """Estimate roughly how many words a grey picture shows in running lines, upright or sideways.

    In a narrow strip, even of a page that lies askew, a line of print is a band of sharp edges between empty rows.
    It goes on in the strips beside it, as the labels of a diagram don't. Those count as 1 together.
    """
    scale = SIDE / (picture.width * picture.height * 2**0.5) ** 0.5
    small = picture.resize([min(max(round(side * scale), 1), 20 * SIDE) for side in picture.size], Image.Resampling.BOX)
    return max(_bands(small), _bands(small.transpose(Image.Transpose.TRANSPOSE)))


def _bands(picture: Image.Image) -> int:
    edges = ImageChops.difference(picture, ImageChops.offset(picture, 1, 0)).point(_EDGE)
    rows = edges.reduce((_STRIP, 1)).transpose(Image.Transpose.TRANSPOSE).tobytes().translate(_KIND_OF_ROW)
    middles = [(found.start() + found.end()) // 2 for found in _PRINT.finditer(rows)]
    steps = [strips * picture.height for strips in (-2, -1, 1)]
    in_lines = sum(all(b"#" in rows[max(at + step - 2, 0) : at + step + 3] for step in steps) for at in middles)
    return in_lines or int(len(middles) > 1)

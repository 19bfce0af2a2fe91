"""Reading a picture of a page, or a TIFF file of many, by OCR. Pillow decodes it in another process."""

import io
import warnings
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import cast

from PIL import Image, ImageOps, ImageSequence

from summkit.config.builtins import FORMAT_SUFFIXES
from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.pdf import MOST_PAGES, blocks_of
from summkit.documents.formats.pdf.lines import Page
from summkit.documents.formats.pdf.ocr.print_finding import SIDE, SURE_PRINT, amount_of_print
from summkit.documents.formats.pdf.ocr.scans import (
    FEWEST_PIXELS,
    LONGEST_SIDE,
    MOST_PIXELS,
    Scan,
    with_scans,
)
from summkit.documents.opening import read_bytes, too_large
from summkit.runtime.errors import SummkitError
from summkit.runtime.isolation import isolated
from summkit.text.document import TooLarge

# Pillow goes by a file's content, and would hand some other kinds to outside programs.
_KINDS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP", "JPEG2000", "PPM", "AVIF")
_PIXEL_LIMIT = 80_000_000
_SUBFILE_TYPE = 254  # The TIFF tag whose lowest bit marks a preview.


@FileFormat.register("image")
class PageImage(FileFormat):
    """Reads a scan or a photo of a page by OCR, with the program Tesseract."""

    suffixes = FORMAT_SUFFIXES["image"]
    stored_title = ""

    def read(self, file: InputFile) -> Blocks:
        return isolated(_read, Path(str(file.path)), file.read_bytes())


def shows_page(path: Path) -> bool:
    """Tell quickly whether a picture is one of a page, and no logo or photo."""
    try:
        return isolated(_shows_page, path.absolute())
    except Exception:  # Pillow's decoders share no base class, and may crash.
        return False


def _shows_page(path: Path) -> bool:
    image = _opened(path, read_bytes(path))
    return min(image.size) >= 500 and amount_of_print(_grey(path, image, SIDE)) >= 2 * SURE_PRINT


def _read(path: Path, content: bytes) -> Blocks:
    image, frames = _opened(path, content), [0]
    if image.format == "TIFF":  # Other kinds have frames only for animation or previews.
        frames = list(_pages_of_tiff(path, image, len(content))) or frames

    def scans() -> Iterator[Scan]:
        for number, frame in enumerate(frames, start=1):
            image.seek(frame)
            if amount := amount_of_print(picture := _grey(path, image, 4 * SIDE)):
                yield Scan(number, picture, amount)

    numbers = range(1, len(frames) + 1)
    return blocks_of(with_scans(path, [Page(number, [], 0, 1, []) for number in numbers], scans(), numbers))[0]


def _opened(path: Path, content: bytes) -> Image.Image:
    warnings.filterwarnings("ignore", module="PIL")  # They are about metadata, or about sizes that are checked here.
    Image.init()
    try:
        return Image.open(io.BytesIO(content), formats=[kind for kind in _KINDS if kind in Image.OPEN])
    except Image.DecompressionBombError:
        raise _too_many_pixels(path) from None


def _pages_of_tiff(path: Path, image: Image.Image, size: int) -> Iterator[int]:
    pixels, most = 0, 10**9 + 5000 * size  # Only empty pages pack more into a byte.
    for frame, each in enumerate(ImageSequence.Iterator(image)):
        if frame == MOST_PAGES:
            raise too_large(path, MOST_PAGES, "pages")
        if (pixels := pixels + each.width * each.height) > most:
            raise too_large(path, most, "pixels in all")
        if not each.getexif().get(_SUBFILE_TYPE, 0) & 1:
            yield frame


def _grey(path: Path, image: Image.Image, side: int) -> Image.Image:
    """Return the picture as a viewer shows it, in grey, and at a size for OCR. A JPEG is decoded only to `side`."""
    image.draft("L", (side // 2, side // 2))
    if image.width * image.height > _PIXEL_LIMIT:
        raise _too_many_pixels(path)
    image.load()
    with suppress(Exception):  # Damaged metadata costs nothing, since OCR finds which way is up too.
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith(("I", "F")):  # Converting these would cut off every value past 255.
        deep = image.convert("F")
        brightest = max(cast(float, deep.getextrema()[1]), 1e-9)
        grey = deep.point(lambda value: value * (255 / brightest)).convert("L")
    elif image.has_transparency_data:
        shades, opacity = (image if image.mode in ("RGBA", "LA") else image.convert("RGBA")).convert("LA").split()
        # Light letters on nothing are meant for a dark ground.
        is_light = opacity.getextrema()[0] == 0 and not any(shades.histogram(opacity)[:160])
        grey = Image.composite(shades, Image.new("L", image.size, 0 if is_light else 255), opacity)
    else:
        grey = image.getchannel("L") if image.mode == "LAB" else image.convert("L")
    across, down = map(float, image.info.get("dpi", (1, 1)))
    stretch = across / down if 0 < down < across < 5 * down else 1  # A fax has half as many rows as it should.
    width, height = grey.width, grey.height * stretch
    scale = (min(max(width * height, FEWEST_PIXELS), MOST_PIXELS) / (width * height)) ** 0.5
    scale = min(scale, 3, LONGEST_SIDE / max(width, height))
    return grey.resize((max(round(width * scale), 1), max(round(height * scale), 1)))


def _too_many_pixels(path: Path) -> SummkitError:
    return TooLarge(f"{path} passes the limit of {_PIXEL_LIMIT:,} pixels. Save it at a lower resolution.")

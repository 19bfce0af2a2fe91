"""Reading a file's scanned pages by OCR, several at a time, and telling the user what came of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from dataclasses import dataclass
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from PIL import Image
from pypdfium2 import raw

from summkit.documents.formats.pdf.drawing import TEXT, drawn_on, picture_of
from summkit.documents.formats.pdf.lines import Page
from summkit.documents.formats.pdf.ocr.print_finding import SIDE, SURE_PRINT, amount_of_print
from summkit.documents.formats.pdf.ocr.scan_finding import MARGIN, Frame
from summkit.documents.formats.pdf.ocr.scanned_layout import scanned_pages
from summkit.documents.formats.pdf.ocr.tesseract import Reading, Tesseract, how_to_install
from summkit.documents.formats.pdf.paragraphs import BodyType
from summkit.documents.opening import too_large
from summkit.runtime import console
from summkit.runtime.background import in_background, submitted
from summkit.runtime.errors import SummkitError, is_client
from summkit.runtime.isolation import show_progress
from summkit.text.document import MAX_CHARACTERS
from summkit.text.rules.completeness import ends_on_stop

FEWEST_PIXELS, MOST_PIXELS = 3e6, 16e6
"""Of a picture for Tesseract, which wants letters of 20 pixels or more. A4 at 300 dots an inch has 9 million."""
LONGEST_SIDE = 30_000  # It counts pixels in 16 bits.
_MOST_AT_ONCE = 8
_DOTS_A_POINT = 300 / 72


@dataclass
class Scan:
    """A page that shows print for which its file has no text."""

    number: int
    picture: Image.Image
    amount: int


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


def with_scans(path: Path, pages: list[Page], scans: Iterable[Scan], numbers: Sequence[int]) -> list[Page]:
    """Add the scans to a file's pages, and warn of any that can't be read. `numbers` are the pages that may be scans.

    If nothing else can be read either, the warning is an error.
    """
    readings, problems = dict[int, Reading](), defaultdict[str, list[int]](list)
    characters = 0
    for number, amount, reading in _readings(path, scans, numbers):
        if isinstance(reading, str):
            problems[f"could not be read: {reading}"].append(number)
        elif reading.has_text:
            readings[number] = reading
            if (characters := characters + sum(len(word.text) + 1 for word in reading.words)) > MAX_CHARACTERS:
                raise too_large(path)
            if reading.lacking:
                problems[f"may have wrong letters: {_lacks(reading.lacking)}"].append(number)
        elif amount >= SURE_PRINT:
            cause = _lacks(reading.lacking) if reading.lacking else "OCR found no legible text in the picture."
            problems[f"could not be read: {cause}"].append(number)
    scanned = {*readings, *(number for each in problems.values() for number in each)}
    for page in pages:
        if page.number in scanned:
            _set_stamps_apart(page)
    messages = [f"{_named(path, each, len(pages))} {problem}" for problem, each in problems.items()]
    if readings:
        console.warn(f"{_named(path, list(readings), len(pages))} had to be read by OCR, which makes mistakes.")
    elif not any(page.lines or (page.boilerplate and not messages) for page in pages):
        pictures = "is a picture" if len(pages) < 2 else "has only pictures"
        raise SummkitError("\n".join(messages) or f"{path} {pictures} in which no text was found.")
    for message in messages:
        console.warn(message)
    if not readings:
        return pages
    kept = [page for page in pages if page.lines or page.boilerplate or page.number not in readings]
    return sorted(kept + scanned_pages(readings, BodyType.of(pages).size), key=lambda page: page.number)


def _readings(path: Path, scans: Iterable[Scan], numbers: Sequence[int]) -> Iterator[tuple[int, int, Reading | str]]:
    """Yield each scan's number and amount of print, with its reading or the reason why there is none."""
    scans = iter(scans)
    if not (first := next(scans, None)):
        return
    import loky

    tesseract, places = Tesseract(), {number: place for place, number in enumerate(numbers)}
    last: Reading | None = None

    def read(scan: Scan, like: Reading | None) -> tuple[int, int, Reading | str]:
        try:
            if not tesseract.program:
                raise SummkitError(f"a scan needs the OCR program Tesseract. {how_to_install()}")
            if not tesseract.languages:
                raise SummkitError(f"Tesseract has the data of no language. {how_to_install('eng')}")
            return scan.number, scan.amount, tesseract.read(scan.picture, like, is_print=scan.amount > 1)
        except SummkitError as error:
            return scan.number, scan.amount, str(error)

    def submit(scan: Scan) -> Future[tuple[int, int, Reading | str]]:
        return in_background(partial(copy_context().run, read, scan, last))

    def show(done: int) -> None:
        if tesseract.languages and not is_client():
            show_progress(f"Reading {path.name} by OCR", done, len(numbers))

    show(places[first.number])
    for future in submitted(submit, chain([first], scans), min(loky.cpu_count(), _MOST_AT_ONCE)):
        number, _, reading = result = future.result()
        last = reading if isinstance(reading, Reading) and reading.has_text else last
        show(places[number] + 1)
        yield result


def _lacks(data: str) -> str:
    return f"Tesseract lacks the data for what seems to be the language, '{data}'. {how_to_install(data)}"


def _set_stamps_apart(page: Page) -> None:
    """Make boilerplate of the real text in a scan's margins, and of a few words that are stamped across it."""
    page.set_apart([line for line in page.lines if not MARGIN < page.depth(line.y) < 1 - MARGIN])
    text = " ".join(line.text for line in page.lines)
    if 0 < len(text) < 60 and not ends_on_stop(text):
        page.set_apart(page.lines)


def _named(path: Path, numbers: list[int], count: int) -> str:
    """Name the file, and some of its pages as in "pages 2-4, 7"."""
    if len(numbers) >= count:
        return str(path)
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"{path}: page{'s' * (len(numbers) > 1)} {listed}"

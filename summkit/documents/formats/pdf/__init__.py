"""A PDF's text layer, read by its layout.

Words become lines, lines become boxes in reading order, boxes become paragraphs with roles, and those that a column,
a page or a figure broke are joined again.

It all happens in another process. PDFium is not safe for threads, and has no limit on what it unpacks and draws.
"""

import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2

from summkit.documents.formats.building import Builder
from summkit.documents.formats.pdf.boilerplate import set_boilerplate_apart
from summkit.documents.formats.pdf.flow import add_in_order
from summkit.documents.formats.pdf.lines import Page, page_of
from summkit.documents.formats.pdf.paragraphs import paragraphs_of
from summkit.documents.formats.pdf.roles import assign_roles
from summkit.documents.formats.pdf.type_area import Type
from summkit.documents.formats.pdf.words import read_words
from summkit.documents.opening import locked, read_bytes, stored_size, too_long
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.isolation import isolated, memory, watched
from summkit.text.document import MAX_CHARACTERS, Document, TooLarge

_MOST_PAGES = 20_000
_MOST_PAGE_CHARACTERS = 1_000_000
_SAMPLED_PAGES = 20
# Of a document that is this many times too long by a sample of its pages, the rest need not be counted.
_SURELY_TOO_LONG = 2


class _Allowance:
    """The memory and the processor's time that a PDF may take. Both grow with its size and with what has been read."""

    def __init__(self, path: Path, size: int) -> None:
        self.path = path
        self.bytes, self.seconds = 500e6 + 20 * size, 10 + 5e-6 * size
        self._memory, self._time = memory(), time.process_time()

    def add_page(self, characters: int) -> None:
        self.bytes += 50 * characters
        self.seconds += 0.1 + 20e-6 * characters

    def check(self) -> None:
        if memory() - self._memory > self.bytes:
            limit = f"{console.size(self.bytes)} of memory"
        elif time.process_time() - self._time > self.seconds:
            limit = f"{self.seconds:,.0f} seconds"
        else:
            return
        raise TooLarge(f"{self.path} passes the limit of {limit} for a PDF of its size: its pages draw too much.")


def read(path: Path, encoding: str) -> Document:
    return isolated(_read, Path(str(path)), read_bytes(path), stored_size(path))


def _read(path: Path, content: bytes, size: int) -> Document:
    allowance = _Allowance(path, size or len(content))
    with watched(allowance.check):
        return _text(path, list(_pages(path, content, allowance)))


def _text(path: Path, pages: list[Page]) -> Document:
    blank = sum(not (page.lines or page.furniture) for page in pages)
    if blank == len(pages):
        raise SummkitError(f"{path} has no text. If it is a scan, run OCR on it first.")
    if blank:
        console.warn(f"{path}: {blank} of {len(pages)} pages have no text. If they are scans, run OCR on them first.")
    usual = Type.of(pages)
    set_boilerplate_apart(pages, usual)
    paragraphs = [paragraphs_of(page, usual) for page in pages]
    for page, found in zip(pages, paragraphs, strict=True):
        assign_roles(found, page, usual)
    builder = Builder(path)
    add_in_order(builder, [each for found in paragraphs for each in found])
    return builder.finish()


def _pages(path: Path, content: bytes, allowance: _Allowance) -> Iterator[Page]:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise locked(path) from error
        raise
    with closing(document):
        _check_size(path, document)
        size = 0
        for number, page in enumerate(document, start=1):
            with closing(page), closing(page.get_textpage()) as layer:
                if (size := size + layer.count_chars()) > MAX_CHARACTERS:
                    raise too_long(path)
                if layer.count_chars() > _MOST_PAGE_CHARACTERS:
                    raise TooLarge(f"{path}: page {number} passes the limit of {_MOST_PAGE_CHARACTERS:,} characters.")
                allowance.add_page(layer.count_chars())
                yield page_of(number, *read_words(layer, page.get_bbox()))


def _check_size(path: Path, document: pypdfium2.PdfDocument) -> None:
    """Reading up to the limit would take a minute."""
    if len(document) > _MOST_PAGES:
        raise SummkitError(f"{path} passes the limit of {_MOST_PAGES:,} pages. Split it into parts.")
    if (step := len(document) // _SAMPLED_PAGES) < _SAMPLED_PAGES:
        return
    sample = sorted(document[index].get_textpage().count_chars() for index in range(0, len(document), step))
    if sample[len(sample) // 2] * len(document) > _SURELY_TOO_LONG * MAX_CHARACTERS:
        raise too_long(path)

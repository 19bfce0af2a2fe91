"""Reading a PDF's text layer by its layout.

Words become lines, lines become paragraphs in reading order, these get roles, and those that a column, a page or a
figure broke are joined again. It all happens in another process, because PDFium is not safe for threads, and has no
limit on what it unpacks and draws.
"""

import time
from contextlib import closing
from pathlib import Path

import pypdfium2

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.pdf.boilerplate import set_boilerplate_apart
from summkit.documents.formats.pdf.flow import joined_blocks
from summkit.documents.formats.pdf.lines import Page, page_of
from summkit.documents.formats.pdf.paragraphs import BodyType, paragraphs_of
from summkit.documents.formats.pdf.roles import with_roles
from summkit.documents.formats.pdf.words import read_words
from summkit.documents.opening import locked, stored_size, too_large
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.isolation import isolated, memory, watched
from summkit.text.document import MAX_CHARACTERS, TooLarge


@FileFormat.register("pdf")
class Pdf(FileFormat):
    """Reads a PDF's text layer in reading order, with page numbers."""

    suffixes = (".pdf",)

    def read(self, file: InputFile) -> Blocks:
        content = file.read_bytes()
        return isolated(_read, Path(str(file.path)), content, stored_size(file.path) or len(content))


def _read(path: Path, content: bytes, size: int) -> Blocks:
    pages, characters = list[Page](), 0
    memory_before, time_before = memory(), time.process_time()

    def check_limits() -> None:
        """Stop at limits on memory and time that grow with the file's size and with what has been read."""
        if memory() - memory_before > (most := 500e6 + 20 * size + 50 * characters):
            limit = f"{console.size(most)} of memory"
        elif time.process_time() - time_before > (most := 10 + 5e-6 * size + 0.1 * len(pages) + 20e-6 * characters):
            limit = f"{most:,.0f} seconds"
        else:
            return
        raise TooLarge(f"{path} passes the limit of {limit} for a PDF of its size: its pages draw too much.")

    with watched(check_limits), closing(_opened(path, content)) as document:
        for number, page in enumerate(document, start=1):
            with closing(page), closing(page.get_textpage()) as layer:
                if (characters := characters + layer.count_chars()) > MAX_CHARACTERS:
                    raise too_large(path)
                if layer.count_chars() > 1_000_000:
                    raise TooLarge(f"{path}: page {number} passes the limit of 1,000,000 characters.")
                pages.append(page_of(number, *read_words(layer, page.get_bbox())))
        return _blocks(path, pages)


def _opened(path: Path, content: bytes) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise locked(path) from error
        raise
    if (count := len(document)) > 20_000:
        raise too_large(path, 20_000, "pages")
    if count >= 400:  # Reading up to the limit would take a minute, so a sample refuses what is far past it.
        sample = sorted(document[index].get_textpage().count_chars() for index in range(0, count, count // 20))
        if sample[len(sample) // 2] * count > 2 * MAX_CHARACTERS:
            raise too_large(path)
    return document


def _blocks(path: Path, pages: list[Page]) -> Blocks:
    blank = sum(not (page.lines or page.boilerplate) for page in pages)
    if blank == len(pages):
        raise SummkitError(f"{path} has no text. If it is a scan, run OCR on it first.")
    if blank:
        console.warn(f"{path}: {blank} of {len(pages)} pages have no text. If they are scans, run OCR on them first.")
    usual = BodyType.of(pages)
    set_boilerplate_apart(pages, usual)
    paragraphs = [each for page in pages for each in with_roles(paragraphs_of(page, usual), page, usual)]
    return list(joined_blocks(paragraphs))

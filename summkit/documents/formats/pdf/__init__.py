"""Reading a PDF by its layout, from its text layer or, where it is scanned, by OCR.

Words become lines, lines become paragraphs in reading order, these get roles, and those that a column, a page or a
figure broke are joined again. It all happens in another process, because PDFium is not safe for threads, and has no
limit on what it unpacks and draws.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path

import pypdfium2

from summkit.documents.formats.base import Blocks, FileFormat, InputFile
from summkit.documents.formats.pdf.boilerplate import set_boilerplate_apart
from summkit.documents.formats.pdf.drawing import page_with_annotations
from summkit.documents.formats.pdf.flow import joined_blocks
from summkit.documents.formats.pdf.headings import Bookmark, are_slides, as_slide, set_levels, take_slide_headings
from summkit.documents.formats.pdf.korean import with_spaces
from summkit.documents.formats.pdf.letter_spacing import mended, rejoined
from summkit.documents.formats.pdf.lines import Page, page_of
from summkit.documents.formats.pdf.ocr.scan_finding import Frame, may_be_scan
from summkit.documents.formats.pdf.paragraphs import BodyType, paragraphs_of
from summkit.documents.formats.pdf.roles import BOOKMARK_LEVELS, mark_end, mark_labels, with_roles
from summkit.documents.formats.pdf.visibility import seen, without_watermarks
from summkit.documents.formats.pdf.words import TextLayer
from summkit.documents.opening import locked, stored_size, too_large
from summkit.runtime import console
from summkit.runtime.isolation import isolated, memory, watched
from summkit.text.document import MAX_CHARACTERS, TooLarge

MOST_PAGES = 20_000


@FileFormat.register("pdf")
class Pdf(FileFormat):
    """Reads a PDF in reading order, with page numbers. Scanned pages need the program Tesseract."""

    suffixes = (".pdf",)

    def read(self, file: InputFile) -> Blocks:
        content = file.read_bytes()
        size = stored_size(file.path) or len(content)
        blocks, self.is_slides, self.stored_title = isolated(_read, Path(str(file.path)), content, size)
        return blocks


def _read(path: Path, content: bytes, size: int) -> tuple[Blocks, bool, str]:
    """Return the blocks, whether the pages are slides, and the title in the metadata."""
    pages, doubtful, characters, rendered, wide = list[Page](), dict[int, Frame](), 0, 0, 0
    memory_before, time_before = memory(), time.process_time()

    def check_limits() -> None:
        """Stop at limits on memory and time that grow with the file's size and with what has been read."""
        seconds = 10 + 5e-6 * size + 0.1 * len(pages) + 20e-6 * characters + 3 * rendered  # Tesseract's don't count.
        most = 500e6 + 20 * size + 50 * characters + (500e6 + 3e5 * rendered if rendered else 0)
        if memory() - memory_before > most:
            limit = f"{console.size(most)} of memory"
        elif time.process_time() - time_before > seconds:
            limit = f"{seconds:,.0f} seconds"
        else:
            return
        raise TooLarge(f"{path} passes the limit of {limit} for a PDF of its size: its pages draw too much.")

    with watched(check_limits), closing(_opened(path, content)) as document:
        for number in range(1, len(document) + 1):
            with closing(page_with_annotations(document, number - 1)) as page, closing(page.get_textpage()) as text:
                if (characters := characters + text.count_chars()) > MAX_CHARACTERS:
                    raise too_large(path)
                if text.count_chars() > 1_000_000:
                    raise TooLarge(f"{path}: page {number} passes the limit of 1,000,000 characters.")
                layer = TextLayer(page, text)
                words = with_spaces(seen(mended(rejoined(layer), layer), page, layer), page, layer)
                words, watermarks = without_watermarks(words, layer)
                turned = " ".join(word.text for word in layer.at_an_angle)
                pages.append(page_of(number, words, [turned, *watermarks], *layer.box[1::2]))
                wide += layer.box[2] - layer.box[0] > layer.box[3] - layer.box[1]
                if may_be_scan(page, frame := Frame(layer.turn, layer.box, words)):
                    doubtful[number] = frame
        if doubtful:
            from summkit.documents.formats.pdf.ocr.scans import Scan, scan_of, with_scans  # Slow, and seldom needed.

            def scans() -> Iterator[Scan]:
                nonlocal rendered
                for number, frame in doubtful.items():
                    rendered += 1
                    with closing(document[number - 1]) as page:
                        scan = scan_of(number, page, frame)
                    if scan:
                        yield scan

            pages = with_scans(path, pages, scans(), list(doubtful))
        return *blocks_of(pages, wide, list(_bookmarks(document))), _stored_title(document)


def _stored_title(document: pypdfium2.PdfDocument) -> str:
    try:
        return str(document.get_metadata_value("Title"))
    except UnicodeError:
        return ""


def _bookmarks(document: pypdfium2.PdfDocument) -> Iterator[Bookmark]:
    with suppress(UnicodeError):  # The type still gives the headings their levels.
        for each in islice(document.get_toc(), MOST_PAGES):
            if (
                each.level < BOOKMARK_LEVELS
                and (target := each.get_dest())
                and (index := target.get_index()) is not None
            ):
                yield Bookmark(each.get_title(), index + 1, each.level + 1)


def _opened(path: Path, content: bytes) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if getattr(error, "err_code", None) == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise locked(path) from error
        raise
    if (count := len(document)) > MOST_PAGES:
        raise too_large(path, MOST_PAGES, "pages")
    if document.get_formtype() == pypdfium2.raw.FORMTYPE_ACRO_FORM:
        document.init_forms()  # A program that fills a field may leave it to the viewer to draw the value.
    if count >= 400:  # Reading up to the limit would take a minute, so a sample refuses what is far past it.
        sample = sorted(document[index].get_textpage().count_chars() for index in range(0, count, count // 20))
        if sample[len(sample) // 2] * count > 2 * MAX_CHARACTERS:
            raise too_large(path)
    return document


def blocks_of(pages: list[Page], wide: int = 0, bookmarks: Sequence[Bookmark] = ()) -> tuple[Blocks, bool]:
    """Turn pages of lines into whole paragraphs with roles, and tell whether they are slides."""
    usual = BodyType.of(pages)
    headings = take_slide_headings(pages, usual) if (is_slides := are_slides(pages, wide, usual)) else []
    set_boilerplate_apart(pages, usual)
    by_page = (with_roles(paragraphs_of(page, usual), page, usual) for page in pages)
    paragraphs = list(chain.from_iterable(map(as_slide, headings, by_page) if is_slides else by_page))
    set_levels(paragraphs, bookmarks, is_slides)
    if not is_slides:
        mark_labels(paragraphs)
        mark_end(paragraphs)
    return list(joined_blocks(paragraphs, is_slides)), is_slides

"""A PDF's text layer."""

import re
from contextlib import closing
from pathlib import Path

import pypdfium2

from summkit import console
from summkit.data.opening import open_binary
from summkit.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

_PAGE_NUMBER = re.compile(r"\A\d{1,4}\n|\n\d{1,4}\Z")
# PDFium's marks for a hyphen that splits a word at the end of a line.
_SPLIT_WORD = re.compile("[\x02\ufffe]\n?")


def read(path: Path, encoding: str) -> str:
    with open_binary(path) as stream:
        content = stream.read()
    pages, size = [], 0
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            for page in document:
                text = page.get_textpage().get_text_range().replace("\r\n", "\n").strip()
                page.close()
                pages.append(_SPLIT_WORD.sub("", _PAGE_NUMBER.sub("", text)))
                if (size := size + len(text)) > MAX_CHARACTERS:
                    raise SummkitError(
                        f"{path} passes the limit of {MAX_CHARACTERS:,} characters. Split it into parts."
                    )
    except pypdfium2.PdfiumError as error:
        raise SummkitError(f"{path} can't be read as a PDF: {error}") from error
    if not any(pages):
        raise SummkitError(f"{path} has no text. If it is a scan, run OCR on it first.")
    if blank := pages.count(""):
        console.warn(f"{path}: {blank} of {len(pages)} pages have no text. If they are scans, run OCR on them first.")
    return "\n".join(filter(None, pages))  # A sentence may run on to the next page.

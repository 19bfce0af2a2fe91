"""A PDF's text layer."""

import re
from collections import Counter
from contextlib import closing
from pathlib import Path

import pypdfium2

from summkit import console
from summkit.documents.opening import open_binary
from summkit.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

_LONE_NUMBER = re.compile(r"\A\d{1,4}\n|\n\d{1,4}\Z")
# PDFium's marks for a hyphen at the end of a line.
_SPLIT_WORD = re.compile("\\b(\\w*+)[\x02\ufffe]\n?(?=(\\w*))")
_WORD = re.compile(r"\w+")


def read(path: Path, encoding: str) -> str:
    with open_binary(path) as stream:
        content = stream.read()
    pages, size = [], 0
    with closing(pypdfium2.PdfDocument(content)) as document:
        for page in document:
            pages.append(page.get_textpage().get_text_range().replace("\r\n", "\n").strip())
            page.close()
            if (size := size + len(pages[-1])) > MAX_CHARACTERS:
                raise SummkitError(f"{path} passes the limit of {MAX_CHARACTERS:,} characters. Split it into parts.")
    if not any(pages):
        raise SummkitError(f"{path} has no text. If it is a scan, run OCR on it first.")
    if blank := pages.count(""):
        console.warn(f"{path}: {blank} of {len(pages)} pages have no text. If they are scans, run OCR on them first.")
    return _join_words("\n".join(filter(None, _unnumbered(pages))))  # A sentence may run on to the next page.


def _unnumbered(pages: list[str]) -> list[str]:
    """A number alone on a page's first or last line is the page's if it is its place, or in step with another's."""
    numbered = list(enumerate(pages, start=1))
    offsets = Counter(each for n, page in numbered for each in {int(m) - n for m in _LONE_NUMBER.findall(page)})

    def strip(place: int, page: str) -> str:
        return _LONE_NUMBER.sub(lambda m: "" if int(m[0]) == place or offsets[int(m[0]) - place] > 1 else m[0], page)

    return [strip(place, page) for place, page in numbered]


def _join_words(text: str) -> str:
    """A hyphen at a line's end stays only if the document knows both halves as words, and not the whole."""
    words = set(_WORD.findall(re.sub("\\b\\w*+[\x02\ufffe]\n?\\w*", " ", text).lower()))

    def join(split: re.Match[str]) -> str:
        left, right = split[1].lower(), split[2].lower()
        return split[1] + "-" * ({left, right} <= words and left + right not in words)

    return _SPLIT_WORD.sub(join, text)

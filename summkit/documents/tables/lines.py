"""Reading a file's lines in bounded memory, so that one bad line need not end the reading."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from summkit.documents.decoding import not_text, text_start
from summkit.documents.opening import open_text
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

MAX_ROW_CHARACTERS = 64_000_000
"""Room for the longest document, even if JSON spells each of its characters with six."""

_UNDECODED = re.compile("[\udc80-\udcff]")


class FileLine(NamedTuple):
    number: int
    text: str | None
    """With its line end. None if it was too long to read."""
    error: SummkitError | None


def too_long(where: str) -> SummkitError:
    fix = f"Split its document into parts of at most {MAX_CHARACTERS:,}."
    return SummkitError(f"{where}: a row passes the limit of {MAX_ROW_CHARACTERS:,} characters. {fix}")


def checked_lines(path: Path, encoding: str = "utf-8") -> Iterator[FileLine]:
    with open_text(path, encoding, "surrogateescape") as file:
        for number, text in enumerate(iter(partial(file.readline, MAX_ROW_CHARACTERS + 1), ""), start=1):
            if len(text) > MAX_ROW_CHARACTERS:
                text = text[-1]
                yield FileLine(number, None, too_long(f"{path}, line {number}"))
                while text and not text.endswith(("\n", "\r")):
                    text = file.readline(1_000_000)
                continue
            text = text_start(text) if number == 1 else text
            byte = None if text.isascii() else _UNDECODED.search(text)
            cause = byte and f"it has the byte {ord(byte[0]) - 0xDC00:#x}"
            yield FileLine(number, text, not_text(f"{path}, line {number}", file.encoding, cause) if cause else None)


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """Yield the lines with their ends as they are, and stop with the error of the first bad one."""
    for line in checked_lines(path, encoding):
        if line.error:
            raise line.error
        if line.text:
            yield line.text

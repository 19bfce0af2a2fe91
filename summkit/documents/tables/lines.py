"""A file's lines, in bounded memory, where one bad line need not end the reading."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from summkit.documents.opening import not_text, open_text, text_start
from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS

MAX_ROW_CHARACTERS = 64_000_000
"""Room for the longest document, even if JSON spells each of its characters with six."""

_UNDECODED = re.compile("[\udc80-\udcff]")
_SKIPPED_AT_ONCE = 1_000_000


class Line(NamedTuple):
    number: int
    text: str | None
    """With its line end. None if it was too long to read."""
    error: SummkitError | None


def too_long(where: str) -> SummkitError:
    return SummkitError(
        f"{where}: a row passes the limit of {MAX_ROW_CHARACTERS:,} characters. "
        f"Split its document into parts of at most {MAX_CHARACTERS:,}."
    )


def checked_lines(path: Path, encoding: str = "utf-8") -> Iterator[Line]:
    with open_text(path, encoding, "surrogateescape") as file:
        number = 0
        while text := file.readline(MAX_ROW_CHARACTERS + 1):
            number += 1
            if len(text) > MAX_ROW_CHARACTERS:
                text = text[-1]
                yield Line(number, None, too_long(f"{path}, line {number}"))
                _skip_line(file, text)
                continue
            text = text_start(text) if number == 1 else text
            byte = None if text.isascii() else _UNDECODED.search(text)
            cause = byte and f"it has the byte {ord(byte[0]) - 0xDC00:#x}"
            yield Line(number, text, not_text(f"{path}, line {number}", encoding, cause) if cause else None)


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """With their line ends as they are."""
    for line in checked_lines(path, encoding):
        if line.error:
            raise line.error
        if line.text:
            yield line.text


def _skip_line(file: IO[str], piece: str) -> None:
    while piece and not piece.endswith(("\n", "\r")):
        piece = file.readline(_SKIPPED_AT_ONCE)

"""Opening users' files, compressed or not."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Annotated, Any

from pydantic import AfterValidator

from summkit.errors import SummkitError

STANDARD_INPUT = Path("-")


def _open_zstandard(path: Path) -> IO[bytes]:
    import pyarrow

    return pyarrow.input_stream(str(path), compression="zstd")


_DECOMPRESSORS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": _open_zstandard,
}


def checked_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"'{name}' is not a text encoding; common ones are utf-8, utf-16 and cp1252") from None
    return name


Encoding = Annotated[str, AfterValidator(checked_encoding)]


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _DECOMPRESSORS


def format_suffix(path: Path) -> str:
    """The lower-cased suffix that tells a file's format: `.csv` for `Train.CSV.gz`."""
    return (path.with_suffix("") if is_compressed(path) else path).suffix.lower()


@contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    try:
        if path == STANDARD_INPUT:
            yield sys.stdin.buffer
            return
        with _DECOMPRESSORS[path.suffix.lower()](path) if is_compressed(path) else path.open("rb") as stream:
            yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise SummkitError(f"{path} can't be read: {getattr(error, 'strerror', None) or error}.") from error


@contextmanager
def open_text(path: Path, encoding: str, errors: str = "strict") -> Iterator[IO[str]]:
    """Line ends stay as they are. Pass what is read first through `text_start`."""
    with open_binary(path) as stream:
        text = io.TextIOWrapper(stream, encoding=encoding, errors=errors, newline="")
        try:
            yield text
        except UnicodeError as error:
            raise not_text(_name(path), encoding, error) from error
        finally:
            text.detach()  # Or it would close standard input.


def not_text(where: str, encoding: str, cause: object) -> SummkitError:
    return SummkitError(
        f"{where} is not {encoding} text ({cause}). Name its encoding with --encoding "
        "(such as cp1252 or utf-16), or save it as UTF-8."
    )


def _name(path: Path) -> str:
    return "Standard input" if path == STANDARD_INPUT else str(path)


def text_start(text: str) -> str:
    """A file's first characters, without the byte-order mark."""
    if "\0" in text[:100]:
        raise UnicodeError("it holds zero bytes")
    return text.removeprefix("\ufeff")


def read_text(path: Path, encoding: str = "utf-8", limit: int | None = None) -> str:
    """A whole file. One of more than `limit` characters is refused without reading the rest."""
    with open_text(path, encoding) as file:
        text = text_start(file.read(-1 if limit is None else limit + 2))
    if limit is not None and len(text) > limit:
        raise SummkitError(f"{_name(path)} passes the limit of {limit:,} characters. Split it into parts.")
    return text

"""Opening users' files, compressed or not."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Annotated, Any

from pydantic import AfterValidator

from summkit.runtime.errors import SummkitError
from summkit.runtime.packages import require_packages
from summkit.text.document import MAX_CHARACTERS, TooLarge

STANDARD_INPUT = Path("-")

WIDER_ENCODINGS = {
    **dict.fromkeys(("iso-8859-1", "iso8859-1", "iso_8859-1", "latin1", "latin-1", "us-ascii", "ascii"), "cp1252"),
    "gb2312": "gb18030",
    "iso-8859-8-i": "iso-8859-8",
}
"""What browsers and mail programs take these labels for. Pages and mails rely on it."""

MOST_BYTES = 1_000_000_000

_UNPACKED_BYTES = 250_000_000
# Prose packs to about a quarter of its size.
_UNPACKED_RATIO = 20
_READ_AT_ONCE = 1 << 22
_LONGEST_NAME = 255
_READ_OUT_OF_ORDER = (".json", ".parquet")


def _open_zstandard(source: IO[bytes]) -> IO[bytes]:
    require_packages("pyarrow", subject="A .zst file", alone=True)
    import pyarrow

    return pyarrow.input_stream(source, compression="zstd")


_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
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


class Piped(type(Path())):  # type: ignore[misc]
    """Standard input, under a name that tells its format."""

    @cached_property
    def copy_on_disk(self) -> IO[bytes]:
        """Readers may seek, or start again."""
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, copy.close)
        shutil.copyfileobj(sys.stdin.buffer, copy)
        return copy


class Uploaded(type(Path())):  # type: ignore[misc]
    """A file that is only in memory. Its name tells its format, and says nothing of this machine's files."""

    content: bytes

    @classmethod
    def of(cls, name: str, content: bytes) -> "Uploaded":
        last = re.split(r"[\\/]", name)[-1][-_LONGEST_NAME:]
        upload = cls(last if last.strip(".-") else "upload")
        upload.content = content
        return upload

    def exists(self) -> bool:
        return True

    def is_dir(self) -> bool:
        return False

    def is_file(self) -> bool:
        return False


def is_standard_input(path: Path) -> bool:
    return path == STANDARD_INPUT or isinstance(path, Piped)


@contextmanager
def open_binary(path: Path) -> Iterator[IO[bytes]]:
    try:
        if is_standard_input(path):
            if isinstance(path, Piped) and path.suffix in _READ_OUT_OF_ORDER:
                path.copy_on_disk.seek(0)
                yield path.copy_on_disk
            else:
                yield sys.stdin.buffer
            return
        with io.BytesIO(path.content) if isinstance(path, Uploaded) else path.open("rb") as stored:
            if not is_compressed(path):
                yield stored
                return
            with _DECOMPRESSORS[path.suffix.lower()](stored) as stream:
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
            how = "say so with --input-format" if path == STANDARD_INPUT else "end its name in .pdf or the like"
            hint = f" If it is no plain text, {how}." if not path.suffix else ""
            raise SummkitError(f"{not_text(_name(path), encoding, error)}{hint}") from error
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
        raise too_long(path, limit)
    return text


def read_bytes(path: Path, limit: int = MOST_BYTES) -> bytes:
    """A whole file that is not text."""
    too_large = TooLarge(f"{_name(path)} passes the limit of {limit:,} bytes. Split it into parts.")
    if not is_standard_input(path) and path.is_file() and path.stat().st_size > limit:
        raise too_large
    check_unpacked_size(path)
    with open_binary(path) as stream, io.BytesIO() as content:
        while piece := stream.read(_READ_AT_ONCE):
            if content.tell() + content.write(piece) > limit:
                raise too_large
        return content.getvalue()


def stored_size(path: Path) -> int:
    """In bytes, before it is unpacked. A pipe's is not known, and counts as 0."""
    if isinstance(path, Uploaded):
        return len(path.content)
    return 0 if is_standard_input(path) else path.stat().st_size


def unpacking_limit(path: Path, least: int = 0) -> int:
    """The bytes that a file may grow to. It rises with the file's size, so that only repetition passes it."""
    return max(least, _UNPACKED_BYTES, _UNPACKED_RATIO * stored_size(path))


def check_unpacked_size(path: Path, least: int = 0) -> None:
    """Unpacks a compressed file once without keeping any of it."""
    if not (is_compressed(path) and (isinstance(path, Uploaded) or path.is_file())):
        return
    size, limit = 0, unpacking_limit(path, least)
    with suppress(SummkitError), open_binary(path) as stream:  # Its reader names any damage, once it gets there.
        while size <= limit and (piece := stream.read(_READ_AT_ONCE)):
            size += len(piece)
    if size > limit:
        raise TooLarge(f"{path} passes the limit of {limit:,} bytes when it is unpacked. Split it into parts.")


def too_long(path: Path, limit: int = MAX_CHARACTERS) -> SummkitError:
    return TooLarge(f"{_name(path)} passes the limit of {limit:,} characters. Split it into parts.")


def damaged(path: Path, error: Exception) -> SummkitError:
    cause = re.sub(r"'?<_io\.\w+ object at \w+>'? ?", "", str(error)).rstrip(".")[:200]
    return SummkitError(f"{_name(path)} is damaged or not a {format_suffix(path)} file ({cause}).")


def locked(path: Path) -> SummkitError:
    return SummkitError(f"{_name(path)} is locked by a password. Save a copy without one.")

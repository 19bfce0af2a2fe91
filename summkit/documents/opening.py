"""Opening users' files, which may be compressed, piped or uploaded, within limits on their size."""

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
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from summkit.documents.decoding import codec_for, not_text, text_start
from summkit.runtime.errors import SummkitError
from summkit.runtime.packages import require_packages
from summkit.text.document import MAX_CHARACTERS, TooLarge

STANDARD_INPUT = Path("-")
MOST_BYTES = 1_000_000_000
READ_AT_ONCE = 1 << 22
_UNPACKED_BYTES = 250_000_000
_BLANK = re.compile(rb"(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)?(?:\0?\s\0?)*+")


def _open_zstandard(source: IO[bytes]) -> IO[bytes]:
    require_packages("pyarrow", subject="A .zst file", alone=True)
    import pyarrow

    return pyarrow.input_stream(source, compression="zstd")


_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open, ".zst": _open_zstandard}


class EmptyFile(SummkitError):
    """A file has nothing in it but blanks."""


def name_of(path: Path) -> str:
    """Make a path into a document's id. A file's name need not be valid text."""
    return str(path).encode(errors="backslashreplace").decode()


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _DECOMPRESSORS


def format_suffix(path: Path) -> str:
    """Return the lower-cased suffix that tells a file's format: `.csv` for `Train.CSV.gz`."""
    return (path.with_suffix("") if is_compressed(path) else path).suffix.lower()


class Piped(type(Path())):  # type: ignore[misc]
    """Standard input, under a name that tells its format."""

    @cached_property
    def copy_on_disk(self) -> IO[bytes]:
        copy = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, copy.close)
        shutil.copyfileobj(sys.stdin.buffer, copy)
        return copy


class Uploaded(type(Path())):  # type: ignore[misc]
    """A file that is only in memory. Its name tells its format, and says nothing of this machine's files."""

    content: bytes

    @classmethod
    def of(cls, name: str, content: bytes) -> "Uploaded":
        last = re.split(r"[\\/]", name)[-1][-255:]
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
        if isinstance(path, Piped) and path.suffix in (".json", ".parquet"):  # Their readers seek, or start again.
            path.copy_on_disk.seek(0)
            yield path.copy_on_disk
        elif is_standard_input(path):
            yield sys.stdin.buffer
        else:
            unpacked = _DECOMPRESSORS.get(path.suffix.lower(), nullcontext)
            stored = io.BytesIO(path.content) if isinstance(path, Uploaded) else path.open("rb")
            with stored, unpacked(stored) as stream:
                yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise SummkitError(f"{path} can't be read: {getattr(error, 'strerror', None) or error}.") from error


@contextmanager
def open_text(path: Path, encoding: str, errors: str = "strict") -> Iterator[io.TextIOWrapper]:
    """Open a file as text, with the line ends that it has. Pass what is read first through `text_start`."""
    with open_binary(path) as stream:
        buffered: Any = stream if hasattr(stream, "peek") else io.BufferedReader(stream)
        text = io.TextIOWrapper(buffered, codec_for(buffered.peek(3), encoding), errors, newline="")
        try:
            yield text
        except UnicodeError as error:
            raise not_text(spoken_name(path), text.encoding, error) from error
        finally:  # Either wrapper would close standard input.
            if text.detach() is not stream:
                buffered.detach()


def read_start(path: Path, limit: int) -> bytes:
    """Return a file's first bytes: all of them, or one more than `limit`."""
    with open_binary(path) as stream:
        start = stream.read(min(limit + 1, 1 << 16))  # Python takes memory for all that it is asked to read.
        return start + stream.read(limit + 1 - len(start)) if len(start) == 1 << 16 else start


def read_text(path: Path, encoding: str = "utf-8", limit: int | None = None) -> str:
    """Read a whole file. One of more than `limit` characters is refused without reading the rest."""
    with open_text(path, encoding) as file:
        text = text_start(file.read(-1 if limit is None else limit + 2))
    if limit is not None and len(text) > limit:
        raise too_large(path, limit)
    return text


def read_bytes(path: Path, limit: int = MOST_BYTES) -> bytes:
    if stored_size(path) > limit:
        raise too_large(path, limit, "bytes")
    check_unpacked_size(path)
    with open_binary(path) as stream, io.BytesIO() as content:
        while piece := stream.read(READ_AT_ONCE):
            if content.tell() + content.write(piece) > limit:
                raise too_large(path, limit, "bytes")
        if _BLANK.fullmatch(content.getvalue()):
            raise EmptyFile(f"{spoken_name(path)} is empty.")
        return content.getvalue()


def stored_size(path: Path) -> int:
    """Return a file's size in bytes before it is unpacked. A pipe's is not known, and counts as 0."""
    if isinstance(path, Uploaded):
        return len(path.content)
    return path.stat().st_size if not is_standard_input(path) and path.is_file() else 0


def unpacking_limit(path: Path, least: int = 0) -> int:
    """Return the bytes that a file may grow to. Prose grows about fourfold, so only repetition passes this."""
    return max(least, _UNPACKED_BYTES, 20 * stored_size(path))


def check_unpacked_size(path: Path, least: int = 0) -> None:
    """Refuse a compressed file that grows too large, by unpacking it once without keeping any of it."""
    if not (is_compressed(path) and stored_size(path)):
        return
    size, limit = 0, unpacking_limit(path, least)
    with suppress(SummkitError), open_binary(path) as stream:  # Its reader names any damage, once it gets there.
        while size <= limit and (piece := stream.read(READ_AT_ONCE)):
            size += len(piece)
    if size > limit:
        raise too_large(path, limit, "bytes when it is unpacked")


def spoken_name(path: Path) -> str:
    return "Standard input" if path == STANDARD_INPUT else str(path)


def too_large(path: Path, limit: int = MAX_CHARACTERS, unit: str = "characters") -> SummkitError:
    return TooLarge(f"{spoken_name(path)} passes the limit of {limit:,} {unit}. Split it into parts.")


def damaged(path: Path, error: Exception) -> SummkitError:
    cause = re.sub(r"'?<_io\.\w+ object at \w+>'? ?", "", str(error)).rstrip(".")[:200]
    kind = f" or not a {suffix} file" if (suffix := format_suffix(path)) not in ("", ".txt") else ""
    return SummkitError(f"{spoken_name(path)} is damaged{kind} ({cause}). Save or download it again.")


def only_pictures(path: Path) -> SummkitError:
    return SummkitError(f"{path} has pictures, but no text. If they are scans, save it as a PDF for OCR.")


def locked(path: Path) -> SummkitError:
    return SummkitError(f"{spoken_name(path)} is locked by a password. Save a copy without one.")

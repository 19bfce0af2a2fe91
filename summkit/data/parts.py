"""The files of a split, and those parts of them that a process can read without the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple, TypeVar

from summkit.documents.example import Example
from summkit.documents.opening import is_compressed, open_binary
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.parquet import parquet_groups, read_footer
from summkit.documents.tables.reading import rows_of, table_records
from summkit.runtime.errors import SummkitError

# About how many bytes of prose a compressed byte holds.
_UNPACKED = 4
_FOOTERS_AT_ONCE = 8

T = TypeVar("T")
Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class UnreachableError(SummkitError):
    """This process can't get at a file. Another might."""


class Extent(NamedTuple):
    """How large a split or a part of it is."""

    rows: int | None
    text_bytes: int
    download_bytes: int = 0


@dataclass(frozen=True)
class Part:
    records: Callable[[], Records]
    """It goes to other processes, and so must pickle."""
    fields: Fields
    extent: Extent


@dataclass(frozen=True)
class SourceFile:
    name: str
    size: int
    remote: bool = False
    parts: Callable[[], Sequence[Part]] | None = None
    """None if only its reader can read it. Finding them may take a request."""


def examples_of(parts: Iterable[Part]) -> Iterator[Example]:
    """Of one source. Rows without an id are numbered as one table."""
    parts = iter(parts)
    for first in parts:
        records = chain.from_iterable(part.records() for part in chain([first], parts))
        yield from (row.example(bool(first.fields.focus)) for row in rows_of(records, first.fields))


def read_files(files: Iterable[SourceFile]) -> Iterator[Example]:
    """Each is opened only when its rows are wanted."""
    return examples_of(part for file in files if file.parts for part in file.parts())


def have_parts(files: Sequence[SourceFile]) -> bool:
    return bool(files) and all(file.parts for file in files)


def parts_of(files: Sequence[SourceFile]) -> list[Part] | None:
    """None unless every file has parts."""
    if not have_parts(files):
        return None
    with ThreadPoolExecutor(_FOOTERS_AT_ONCE) as pool:
        return list(chain.from_iterable(pool.map(lambda file: file.parts(), files)))


def extent_of(files: Sequence[SourceFile], looked_at: int | None = None) -> Extent:
    """Scaled up from the first `looked_at` files, if that is given."""
    seen, stored = files[:looked_at], sum(file.size for file in files)
    if (parts := parts_of(seen)) is None:
        download = sum(file.size for file in files if file.remote)
        return Extent(None, sum(_text_bytes(Path(file.name), file.size) for file in files), download)
    scale = stored / max(sum(file.size for file in seen), 1)
    rows = [part.extent.rows for part in parts]
    return Extent(
        None if None in rows else round(scale * sum(filter(None, rows))),
        round(scale * sum(part.extent.text_bytes for part in parts)),
        round(scale * sum(part.extent.download_bytes for part in parts)),
    )


def local_extent(paths: Iterable[Path]) -> Extent:
    return Extent(None, sum(_text_bytes(path, path.stat().st_size) for path in paths))


def local_file(
    path: Path, fields: Fields, records: Callable[[], Records] | None = None, encoding: str = "utf-8"
) -> SourceFile:
    """It is read as a table of the kind that its name tells, or else by `records`."""
    stamp, records = _stamp(path), records or partial(table_records, path, fields, encoding)
    if path.suffix.lower() == ".parquet":
        opener = partial(_if_same, path, stamp, partial(open_binary, path))
        return SourceFile(str(path), stamp[0], parts=partial(parquet_parts, opener, str(path), fields, False))
    whole = Part(partial(_if_same, path, stamp, records), fields, Extent(None, _text_bytes(path, stamp[0])))
    return SourceFile(str(path), stamp[0], parts=lambda: [whole])


def parquet_parts(opener: Opener, name: str, fields: Fields, remote: bool) -> list[Part]:
    """One for each group of rows. Only the file's footer is read."""
    with opener() as stream:
        groups = read_footer(stream, name, fields)
    return [
        Part(partial(_group_records, opener, name, fields, number), fields, Extent(rows, text, stored * remote))
        for number, (rows, text, stored) in enumerate(groups)
    ]


def _group_records(opener: Opener, name: str, fields: Fields, number: int) -> Records:
    with opener() as stream:
        yield from parquet_groups(stream, name, fields, number)


def _text_bytes(path: Path, size: int) -> int:
    return size * (_UNPACKED if is_compressed(path) or path.suffix.lower() in (".xlsx", ".parquet") else 1)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def _if_same(path: Path, stamp: tuple[int, int], read: Callable[[], T]) -> T:
    """Another machine may lack the file, or have another of that name."""
    if not (path.is_file() and _stamp(path) == stamp):
        raise UnreachableError(f"{path} has changed or gone while it was being read.")
    return read()

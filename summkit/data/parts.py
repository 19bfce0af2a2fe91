"""Dividing a split's files into parts that a process can read without the rest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from summkit.documents.example import Example
from summkit.documents.opening import is_compressed, open_binary
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.parquet import Opener, group_records, group_sizes
from summkit.documents.tables.reading import examples_in, table_reader
from summkit.runtime.errors import SummkitError


class UnreachableError(SummkitError):
    """This process can't get at a file. Another might."""


class Extent(NamedTuple):
    """How large a split or a part of it is."""

    rows: int | None
    text_bytes: int
    download_bytes: int = 0


class FilePart(NamedTuple):
    """A file, or a group of a Parquet file's rows. It goes to other processes, so `records` must pickle."""

    records: Callable[[], Records]
    fields: Fields
    extent: Extent


class SourceFile(NamedTuple):
    """A file of a split. Finding its parts may take a request. It has none if only its reader can read it."""

    size: int
    extent: Extent
    """As far as its name and size tell."""
    parts: Callable[[], Sequence[FilePart]] | None


def examples_of(parts: Iterable[FilePart]) -> Iterator[Example]:
    """Read the parts of one source. Rows without an id are numbered as one table."""
    parts = iter(parts)
    for first in parts:
        yield from examples_in(chain.from_iterable(part.records() for part in chain([first], parts)), first.fields)


def read_files(files: Iterable[SourceFile]) -> Iterator[Example]:
    """Read the files, opening each only when its rows are wanted."""
    return examples_of(part for file in files if file.parts for part in file.parts())


def have_parts(files: Sequence[SourceFile]) -> bool:
    return bool(files) and all(file.parts for file in files)


def parts_of(files: Sequence[SourceFile]) -> list[FilePart]:
    """Return the parts of all the files, or none unless every file has them."""
    with ThreadPoolExecutor(8) as pool:
        return list(chain.from_iterable(pool.map(lambda file: file.parts(), files if have_parts(files) else [])))


def extent_of(files: Sequence[SourceFile], looked_at: int | None = None) -> Extent:
    """Measure the files, or scale up from the first `looked_at` of them."""
    seen = files[:looked_at]
    scale = sum(file.size for file in files) / max(sum(file.size for file in seen), 1)
    columns = zip(*(each.extent for each in parts_of(seen) or seen), strict=True)
    rows, text, download = (None if None in column else round(scale * sum(column)) for column in columns)
    return Extent(rows, text or 0, download or 0)


def local_extent(paths: Iterable[Path]) -> Extent:
    return Extent(None, sum(text_bytes(path, path.stat().st_size) for path in paths))


def text_bytes(path: Path, size: int) -> int:
    """Estimate a file's text from its size. Prose packs to about a quarter."""
    return size * (4 if is_compressed(path) or path.suffix.lower() in (".xlsx", ".parquet") else 1)


def local_file(path: Path, fields: Fields, encoding: str = "utf-8", read: Any = None) -> SourceFile:
    """Describe a table of the kind that its name tells, or one that `read` gives the records of."""
    stamp, extent = _stamp(path), local_extent([path])
    if path.suffix.lower() == ".parquet":
        opener = partial(_if_unchanged, path, stamp, open_binary)
        return SourceFile(stamp[0], extent, partial(parquet_parts, opener, str(path), fields, remote=False))
    records = partial(_if_unchanged, path, stamp, read or table_reader(path), fields, encoding)
    return SourceFile(stamp[0], extent, lambda: [FilePart(records, fields, extent)])


def parquet_parts(opener: Opener, name: str, fields: Fields, remote: bool) -> list[FilePart]:
    """Make a part of each group of rows. Only the file's footer is read."""
    return [
        FilePart(partial(group_records, opener, name, fields, number), fields, Extent(rows, text, stored * remote))
        for number, (rows, text, stored) in enumerate(group_sizes(opener, name, fields))
    ]


def _stamp(path: Path) -> tuple[int, int]:
    return path.stat().st_size, path.stat().st_mtime_ns


def _if_unchanged(path: Path, stamp: tuple[int, int], read: Callable[..., Any], *arguments: Any) -> Any:
    """Call `read` on the file, unless this machine lacks it or has another of that name."""
    if not (path.is_file() and _stamp(path) == stamp):
        raise UnreachableError(f"{path} has changed or gone while it was being read.")
    return read(path, *arguments)

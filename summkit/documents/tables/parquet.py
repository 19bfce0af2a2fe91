"""Reading Parquet files."""

import io
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from summkit.documents.opening import Uploaded, check_unpacked_size, is_compressed, open_binary, read_bytes
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.lines import MAX_ROW_CHARACTERS, too_long
from summkit.documents.tables.parquet_pages import largest_row
from summkit.runtime.errors import SummkitError
from summkit.runtime.packages import require_packages

Opener = Callable[[], AbstractContextManager[IO[bytes]]]
_DAMAGE = (ArithmeticError, LookupError, OSError, RecursionError, StopIteration, TypeError, ValueError)


def parquet_records(path: Path, fields: Fields, encoding: str) -> Records:
    return group_records(partial(_seekable, path), str(path), fields)


def group_records(opener: Opener, name: str, fields: Fields, only: int | None = None) -> Records:
    """Yield the records of every group of rows, or of `only` that one."""
    with opener() as stream, _opened(stream, name, fields) as (file, columns, sizes):
        groups, before = range(len(sizes)) if only is None else [only], sum(rows for rows, *_ in sizes[: only or 0])
        records = (record for group in groups for record in _records(stream, name, file, group, columns))
        for number, record in enumerate(records, start=before + 1):
            where = f"{name}, row {number}"
            yield where, too_long(where) if record is None else record


def group_sizes(opener: Opener, name: str, fields: Fields) -> list[tuple[int, int, int]]:
    """Read from the footer each group's rows, and the unpacked and the stored bytes of its wanted columns."""
    with opener() as stream, _opened(stream, name, fields) as (_, _, sizes):
        return sizes


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    """Open a file so that it can be read from its end, as Parquet is."""
    with open_binary(path) as stream:
        if not is_compressed(path):
            yield stream
        elif isinstance(path, Uploaded):  # Nothing of it may reach the disk.
            yield io.BytesIO(read_bytes(path))
        else:
            check_unpacked_size(path)
            with tempfile.TemporaryFile() as unpacked:
                shutil.copyfileobj(stream, unpacked)
                yield unpacked


@contextmanager
def _opened(stream: IO[bytes], name: str, fields: Fields) -> Iterator[tuple[Any, list[str], list[Any]]]:
    require_packages("pyarrow", subject=name, alone=True)
    import pyarrow.parquet

    if not stream.seek(0, io.SEEK_END):
        raise SummkitError(f"{name} is empty.")
    try:
        file = pyarrow.parquet.ParquetFile(stream, buffer_size=8 << 20, pre_buffer=False)
        columns, sizes = list(fields.match(file.schema_arrow.names, name).values()), []
        columns = file.schema_arrow.names if fields.keeps_all else columns
        for group in map(file.metadata.row_group, range(file.num_row_groups)):
            chunks = _chunks(group, columns).values()
            size = sum(each.total_uncompressed_size for each in chunks)
            if size > MAX_ROW_CHARACTERS * max(group.num_rows, 1):
                raise too_long(name)
            sizes.append((group.num_rows, size, sum(each.total_compressed_size for each in chunks)))
        yield file, columns, sizes
    except (pyarrow.ArrowException, UnicodeError) as error:
        raise SummkitError(f"{name} is not a readable Parquet file: {error}") from error


def _records(stream: IO[bytes], name: str, file: Any, group: int, columns: list[str]) -> Iterator[Any]:
    """Yield a group's rows, with None for one that is too large. The longer they may be, the fewer come at once."""
    import pyarrow

    largest = 1
    for place, chunk in _chunks(file.metadata.row_group(group), columns).items():
        # Damage is for pyarrow to name, and it may know a compression that it doesn't offer by itself.
        with suppress(*_DAMAGE, pyarrow.ArrowException):
            largest = max(largest, largest_row(stream, chunk, file.schema.column(place), name))
    at_once = min(max(MAX_ROW_CHARACTERS // largest, 1), 256)
    for batch in file.iter_batches(batch_size=at_once, row_groups=[group], columns=columns, use_threads=False):
        pieces = [batch] if batch.nbytes <= MAX_ROW_CHARACTERS else [batch.slice(n, 1) for n in range(len(batch))]
        for piece in pieces:
            yield from piece.to_pylist() if piece.nbytes <= MAX_ROW_CHARACTERS else [None]


def _chunks(group: Any, columns: list[str]) -> dict[int, Any]:
    """Return a group's chunks of these columns, by their places in the schema."""
    chunks = enumerate(map(group.column, range(group.num_columns)))
    return {n: each for n, each in chunks if {each.path_in_schema, each.path_in_schema.split(".")[0]} & {*columns}}

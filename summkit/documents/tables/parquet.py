"""Parquet files."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from summkit.documents.opening import Uploaded, check_unpacked_size, is_compressed, open_binary, read_bytes
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.lines import MAX_ROW_CHARACTERS, too_long
from summkit.documents.tables.parquet_pages import largest_row
from summkit.runtime.errors import SummkitError
from summkit.runtime.packages import require_packages

_BYTES_AT_ONCE = 8 << 20
_ROWS_AT_ONCE = 256
_DAMAGE = (ArithmeticError, LookupError, OSError, RecursionError, StopIteration, TypeError, ValueError)


class Group(NamedTuple):
    """The size of a group of rows, in the columns that are read."""

    rows: int
    unpacked_bytes: int
    stored_bytes: int


def parquet_records(path: Path, fields: Fields, encoding: str) -> Records:
    with open_binary(path) as stream, ExitStack() as stack:
        if is_compressed(path) and isinstance(path, Uploaded):  # Nothing of it may reach the disk.
            stream = io.BytesIO(read_bytes(path))
        elif is_compressed(path):  # Parquet is read from its end.
            check_unpacked_size(path)
            packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(packed, stream)
        yield from parquet_groups(stream, str(path), fields)


def parquet_groups(stream: IO[bytes], name: str, fields: Fields, only: int | None = None) -> Records:
    """The records of every group of rows, or of `only` that one."""
    with _opened(stream, name, fields) as (file, columns, groups):
        wanted, before = range(len(groups)) if only is None else [only], sum(each.rows for each in groups[: only or 0])
        batches = (batch for group in wanted for batch in _batches(stream, name, file, group, columns))
        for number, record in enumerate((row for batch in batches for row in _rows(batch)), start=before + 1):
            where = f"{name}, row {number}"
            yield where, too_long(where) if record is None else record


def read_footer(stream: IO[bytes], name: str, fields: Fields) -> list[Group]:
    with _opened(stream, name, fields) as (_, _, groups):
        return groups


@contextmanager
def _opened(stream: IO[bytes], name: str, fields: Fields) -> Iterator[tuple[Any, list[str], list[Group]]]:
    require_packages("pyarrow", subject=name, alone=True)
    import pyarrow
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(stream, buffer_size=_BYTES_AT_ONCE, pre_buffer=False)
        columns = list(fields.match(file.schema_arrow.names, name).values())
        groups = [_sizes(file.metadata.row_group(number), columns) for number in range(file.num_row_groups)]
        if any(group.unpacked_bytes > MAX_ROW_CHARACTERS * max(group.rows, 1) for group in groups):
            raise too_long(name)
        yield file, columns, groups
    except (pyarrow.ArrowException, UnicodeError) as error:
        raise SummkitError(f"{name} is not a readable Parquet file: {error}") from error


def _batches(stream: IO[bytes], name: str, file: Any, number: int, columns: list[str]) -> Iterator[Any]:
    """The longer a group's rows may be, the fewer are unpacked at once."""
    import pyarrow

    largest = 1
    for place, chunk in _chunks(file.metadata.row_group(number), columns).items():
        # Damage is for pyarrow to name, and it may know a compression that it doesn't offer by itself.
        with suppress(*_DAMAGE, pyarrow.ArrowException):
            largest = max(largest, largest_row(stream, chunk, file.schema.column(place), name))
    rows = min(max(MAX_ROW_CHARACTERS // largest, 1), _ROWS_AT_ONCE)
    return file.iter_batches(batch_size=rows, row_groups=[number], columns=columns, use_threads=False)


def _chunks(group: Any, columns: list[str]) -> dict[int, Any]:
    """By their columns' places in the schema."""
    chunks = enumerate(map(group.column, range(group.num_columns)))
    return {
        place: each for place, each in chunks if {each.path_in_schema, each.path_in_schema.split(".")[0]} & {*columns}
    }


def _sizes(group: Any, columns: list[str]) -> Group:
    chunks = _chunks(group, columns).values()
    unpacked = sum(each.total_uncompressed_size for each in chunks)
    return Group(group.num_rows, unpacked, sum(each.total_compressed_size for each in chunks))


def _rows(batch: Any) -> Iterator[dict[str, Any] | None]:
    """None for a row that is too large to copy out."""
    if batch.nbytes <= MAX_ROW_CHARACTERS:
        return iter(batch.to_pylist())
    rows = (batch.slice(index, 1) for index in range(len(batch)))
    return (row.to_pylist()[0] if row.nbytes <= MAX_ROW_CHARACTERS else None for row in rows)

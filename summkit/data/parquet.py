"""Parquet files."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

from summkit.data.fields import Fields, Records
from summkit.data.lines import MAX_ROW_CHARACTERS, too_long
from summkit.documents.opening import Uploaded, is_compressed, open_binary, read_bytes
from summkit.errors import SummkitError
from summkit.packages import require_packages

_BYTES_AT_ONCE = 8 << 20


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
            packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(packed, stream)
        yield from parquet_groups(stream, str(path), fields)


def parquet_groups(stream: IO[bytes], name: str, fields: Fields, only: int | None = None) -> Records:
    """The records of every group of rows, or of `only` that one."""
    with _opened(stream, name, fields) as (file, columns, groups):
        wanted, before = (None, 0) if only is None else ([only], sum(group.rows for group in groups[:only]))
        batches = file.iter_batches(batch_size=256, row_groups=wanted, columns=columns, use_threads=False)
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
        # Without unpacking anything, the file tells only the size of each group of rows.
        if any(group.unpacked_bytes > MAX_ROW_CHARACTERS * max(group.rows, 1) for group in groups):
            raise too_long(name)
        yield file, columns, groups
    except (pyarrow.ArrowException, UnicodeError) as error:
        raise SummkitError(f"{name} is not a readable Parquet file: {error}") from error


def _sizes(group: Any, columns: list[str]) -> Group:
    chunks = [
        each for each in map(group.column, range(group.num_columns)) if each.path_in_schema.split(".")[0] in columns
    ]
    unpacked = sum(each.total_uncompressed_size for each in chunks)
    return Group(group.num_rows, unpacked, sum(each.total_compressed_size for each in chunks))


def _rows(batch: Any) -> Iterator[dict[str, Any] | None]:
    """None for a row that is too large to copy out."""
    if batch.nbytes <= MAX_ROW_CHARACTERS:
        return iter(batch.to_pylist())
    rows = (batch.slice(index, 1) for index in range(len(batch)))
    return (row.to_pylist()[0] if row.nbytes <= MAX_ROW_CHARACTERS else None for row in rows)

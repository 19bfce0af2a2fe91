"""Parquet files."""

import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from summkit.data.fields import Fields, Records
from summkit.data.lines import MAX_ROW_CHARACTERS, too_long
from summkit.documents.opening import is_compressed, open_binary
from summkit.errors import SummkitError


def parquet_records(path: Path, fields: Fields, encoding: str) -> Records:
    import pyarrow
    import pyarrow.parquet

    with open_binary(path) as stream, ExitStack() as stack:
        if is_compressed(path):  # Parquet is read from its end.
            packed, stream = stream, stack.enter_context(tempfile.TemporaryFile())
            shutil.copyfileobj(packed, stream)
        try:
            file = pyarrow.parquet.ParquetFile(stream)
            columns = list(fields.match(file.schema_arrow.names, str(path)).values())
            _check_sizes(path, file.metadata, columns)
            rows = (row for batch in file.iter_batches(batch_size=256, columns=columns) for row in _rows(batch))
            for number, record in enumerate(rows, start=1):
                where = f"{path}, row {number}"
                yield where, too_long(where) if record is None else record
        except (pyarrow.ArrowException, UnicodeError) as error:
            raise SummkitError(f"{path} is not a readable Parquet file: {error}") from error


def _check_sizes(path: Path, metadata: Any, columns: Sequence[str]) -> None:
    """Without unpacking anything, the file tells only the size of each group of rows."""
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        chunks = map(group.column, range(group.num_columns))
        size = sum(each.total_uncompressed_size for each in chunks if each.path_in_schema.split(".")[0] in columns)
        if size > MAX_ROW_CHARACTERS * max(group.num_rows, 1):
            raise too_long(str(path))


def _rows(batch: Any) -> Iterator[dict[str, Any] | None]:
    """None for a row that is too large to copy out."""
    if batch.nbytes <= MAX_ROW_CHARACTERS:
        return iter(batch.to_pylist())
    rows = (batch.slice(index, 1) for index in range(len(batch)))
    return (row.to_pylist()[0] if row.nbytes <= MAX_ROW_CHARACTERS else None for row in rows)

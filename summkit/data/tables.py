"""Rows of JSON Lines, JSON, CSV, TSV and Parquet files."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from summkit.data.delimited import delimited_records
from summkit.data.fields import Fields, Role, Row
from summkit.documents.opening import format_suffix, is_compressed, open_binary, read_lines, read_text
from summkit.errors import SummkitError

Records = Iterator[tuple[str, Any]]
"""Each record with its place in the file, for messages."""


def is_table(path: Path) -> bool:
    return format_suffix(path) in _FORMATS


def check_table(path: Path) -> None:
    if not is_table(path):
        raise SummkitError(
            f"{path} is not a table that summkit reads. Save it as {', '.join(_FORMATS)}, "
            "plain or compressed (.gz, .bz2, .xz, .zst)."
        )


def read_rows(paths: Iterable[Path], fields: Fields, encoding: str = "utf-8") -> Iterator[Row]:
    """Stream the rows of the files, numbered as one table."""

    def records() -> Records:
        for path in paths:
            check_table(path)
            yield from _FORMATS[format_suffix(path)](path, fields, encoding)

    return rows_of(records(), fields)


def rows_of(records: Records, fields: Fields) -> Iterator[Row]:
    columns: tuple[str, ...] | None = None
    matched: dict[Role, str] = {}
    for number, (where, record) in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise SummkitError(f"{where}: expected an object with named fields, not {str(record)[:60]}.")
        if tuple(record) != columns:
            columns = tuple(record)
            matched = fields.match(columns, where)
        yield Row(where, number, {role: record[name] for role, name in matched.items()})


def json_lines(path: Path, encoding: str = "utf-8") -> Records:
    for number, line in enumerate(read_lines(path, encoding), start=1):
        if line.strip():
            try:
                yield f"{path}, line {number}", json.loads(line.removeprefix("\ufeff"), strict=False)
            except json.JSONDecodeError as error:
                raise _broken_json(path, number, error, " Each line must be one whole JSON object.") from error


def _json(path: Path, fields: Fields, encoding: str) -> Records:
    try:
        value = json.loads(read_text(path, encoding), strict=False)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise _broken_json(path, error.lineno, error) from error
        yield from json_lines(path, encoding)  # Many tools write JSON Lines under this suffix.
        return
    for number, record in enumerate(_json_rows(value, fields), start=1):
        yield f"{path}, item {number}", record


def _json_rows(value: Any, fields: Fields) -> list[Any]:
    """A list of rows, an object that wraps one such list, pandas' columns, or a single row."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if not fields.candidates(fields.required[0], value):
        lists = [item for item in value.values() if isinstance(item, list)]
        return lists[0] if len(lists) == 1 else [value]
    if all(isinstance(column, dict) for column in value.values()):
        labels = next(iter(value.values()))
        return [{name: column.get(label) for name, column in value.items()} for label in labels]
    if len(value) == 1 and isinstance(rows := next(iter(value.values())), list):
        return rows if rows and isinstance(rows[0], dict) else [value]
    if len(value) > 1 and all(isinstance(column, list) for column in value.values()):
        raise SummkitError(
            "A JSON object of lists could be one row or a table of columns. Write a list of objects, one a row."
        )
    return [value]


def _broken_json(path: Path, line: int, error: json.JSONDecodeError, hint: str = "") -> SummkitError:
    return SummkitError(f"{path}, line {line}: broken JSON at column {error.colno}: {error.msg}.{hint}")


def _parquet(path: Path, fields: Fields, encoding: str) -> Records:
    import pyarrow
    import pyarrow.parquet

    with open_binary(path) as stream:
        try:
            file = pyarrow.parquet.ParquetFile(io.BytesIO(stream.read()) if is_compressed(path) else stream)
            columns = list(fields.match(file.schema_arrow.names, str(path)).values())
            batches = file.iter_batches(batch_size=256, columns=columns)
            for number, record in enumerate((row for batch in batches for row in batch.to_pylist()), start=1):
                yield f"{path}, row {number}", record
        except pyarrow.ArrowException as error:
            raise SummkitError(f"{path} is not a readable Parquet file: {error}") from error


_FORMATS: dict[str, Callable[[Path, Fields, str], Records]] = {
    ".jsonl": lambda path, fields, encoding: json_lines(path, encoding),
    ".ndjson": lambda path, fields, encoding: json_lines(path, encoding),
    ".json": _json,
    ".csv": delimited_records,
    ".tsv": delimited_records,
    ".parquet": _parquet,
}

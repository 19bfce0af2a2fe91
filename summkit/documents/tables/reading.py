"""Reading the rows of JSON Lines, JSON, CSV, TSV, XLSX and Parquet files."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from summkit.documents.example import Example
from summkit.documents.opening import format_suffix
from summkit.documents.tables.column_names import Role, describes
from summkit.documents.tables.delimited import delimited_grid, delimited_records
from summkit.documents.tables.fields import Fields, Records, Row
from summkit.documents.tables.grid import Grid
from summkit.documents.tables.json_tables import json_lines, json_records
from summkit.documents.tables.parquet import parquet_records
from summkit.documents.tables.spreadsheet import spreadsheet_grid, spreadsheet_records
from summkit.runtime.errors import SummkitError

OnError = Callable[[SummkitError], None] | None
"""Is given each broken row's error, after which reading goes on. With None, the first is raised."""

_FORMATS: dict[str, Callable[[Path, Fields, str], Records]] = {
    ".jsonl": json_lines,
    ".ndjson": json_lines,
    ".json": json_records,
    ".csv": delimited_records,
    ".tsv": delimited_records,
    ".xlsx": spreadsheet_records,
    ".parquet": parquet_records,
}
TABLE_SUFFIXES = tuple(_FORMATS)


def is_table(path: Path) -> bool:
    return format_suffix(path) in _FORMATS


def table_reader(path: Path) -> Callable[[Path, Fields, str], Records]:
    if not is_table(path):
        formats = f"{', '.join(_FORMATS)}, plain or compressed (.gz, .bz2, .xz, .zst)"
        raise SummkitError(f"{path} is not a table that summkit reads. Save it as {formats}.")
    return _FORMATS[format_suffix(path)]


def read_rows(
    paths: Iterable[Path], fields: Fields, encoding: str = "utf-8", on_error: OnError = None
) -> Iterator[Row]:
    """Stream the rows of the files, numbered as one table."""
    records = (record for path in paths for record in table_reader(path)(path, fields, encoding))
    return rows_of(records, fields, on_error)


def rows_of(records: Records, fields: Fields, on_error: OnError = None) -> Iterator[Row]:
    """Find each record's fields. A broken row has a number too, so that mending it changes no other's."""
    columns: tuple[str, ...] | None = None
    matched: dict[Role, str] = {}
    has_ids = False
    for number, (where, record) in enumerate(records, start=1):
        try:
            _check_record(where, record)
            if tuple(record) != columns:
                found = fields.match(tuple(record), where)
                # Where a row of JSON lacks its text, a field such as `message` must not stand in for it.
                for role in fields.required if matched and fields.suited_to(tuple(record)).loose else ():
                    if found[role] != matched[role] and describes(found[role], role):
                        raise SummkitError(f"{where}: there is no column '{matched[role]}', which earlier rows have.")
                matched, columns = found, tuple(record)
        except SummkitError as error:
            if on_error is None:
                raise
            on_error(error)
        else:
            has_ids |= "id" in matched
            yield Row(where, number, {role: record[name] for role, name in matched.items()}, matched, fields, has_ids)


def read_grid(path: Path, fields: Fields, encoding: str) -> Grid:
    """Read a whole table into memory, with all of its cells. A row that can't be read is an error."""
    read = {".csv": delimited_grid, ".tsv": delimited_grid, ".xlsx": spreadsheet_grid}
    if not (grid := read.get(format_suffix(path), _grid_of_records)(path, fields, encoding)):
        raise SummkitError(f"{path} has no rows: the table is empty.")
    return grid


def _grid_of_records(path: Path, fields: Fields, encoding: str) -> Grid | None:
    records = dict(table_reader(path)(path, replace(fields, keeps_all=True), encoding))
    for where, record in records.items():
        _check_record(where, record)
    names = list(dict.fromkeys(name for record in records.values() for name in record))
    rows = {where: list(map(record.get, names)) for where, record in records.items()}
    return Grid({str(path): names} | rows, str(path)) if names else None


def _check_record(where: str, record: object) -> None:
    if isinstance(record, SummkitError):
        raise record
    if not isinstance(record, dict):
        raise SummkitError(f"{where}: expected an object with named fields, not {str(record)[:60]}.")


def examples_in(records: Records, fields: Fields) -> Iterator[Example]:
    return (row.example() for row in rows_of(records, fields))

"""Reading data that a program hands over: a DataFrame, a `datasets.Dataset`, or a list of dicts."""

import os
import sys
from collections.abc import Iterable, Mapping, Sized
from datetime import date
from decimal import Decimal
from os import PathLike
from typing import Any
from uuid import UUID

from summkit.documents.tables.fields import Records
from summkit.runtime.errors import SummkitError
from summkit.text import Document

LONGEST_PATH = 1024
_A_ROW = "{'document': ..., 'summary': ...}"


def is_named(data: Any) -> bool:
    """Tell whether it is a path or a benchmark's name."""
    return isinstance(data, str | PathLike)


def _is_pandas(data: Any, kind: str = "DataFrame") -> bool:
    """Check the type without importing pandas, since none of its objects can exist before that."""
    return isinstance(data, getattr(sys.modules.get("pandas"), kind, ()))


def has_columns(data: Any) -> bool:
    return _is_pandas(data) or hasattr(data, "column_names")


def is_columns(data: Mapping[Any, Any]) -> bool:
    """Tell whether it is a dict of columns, as a slice of a Dataset is."""
    if any(isinstance(each, str | bytes | Mapping | Document) for each in data.values()):
        return False
    return all(isinstance(each, Sized) for each in data.values()) and len(set(map(len, data.values()))) <= 1


def records(table: Any, what: str, column: str | None = None) -> Records:
    """Yield each row as it would be read from JSON. With `column`, a row may also be just that column's value."""
    if column and _is_pandas(table, "Series") and table.index.name is not None:  # It may hold the ids.
        table = table.to_frame(column)
    number = 0
    for number, row in enumerate(_rows(table, what), start=1):
        where = f"{what}, row {number}"
        if not (isinstance(row, Mapping) or column):
            raise SummkitError(f"{where}: expected a dict such as {_A_ROW}, not {row!r:.60}.")
        if isinstance(row, str) and os.path.isfile(row[:LONGEST_PATH]):  # noqa: PTH113
            raise SummkitError(f"{where}: {row!r} names a file. Pass its Path in the place of the list, or its text.")
        pairs = row.items() if isinstance(row, Mapping) else [(column, row)]
        yield where, {str(name): json_value(value) for name, value in pairs}
    if not number:
        raise SummkitError(f"There are no rows in {what}.")


def _rows(table: Any, what: str) -> Iterable[Any]:
    if _is_pandas(table):
        if any(name is not None and name not in table.columns for name in table.index.names):  # It may hold the ids.
            table = table.reset_index()
        if not table.columns.is_unique:
            raise SummkitError(f"Two columns of {what} have the name '{table.columns[table.columns.duplicated()][0]}'.")
        return (dict(zip(table.columns, row, strict=True)) for row in table.itertuples(index=False, name=None))
    if isinstance(table, Mapping):
        if not is_columns(table):
            raise SummkitError(f"As a dict, {what} needs the keys train, validation, test, or columns of equal length.")
        return (dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True))
    if isinstance(table, bytes | set) or not isinstance(table, Iterable):
        raise SummkitError(
            f"Give {what} as a path, a DataFrame, a Dataset, a list or a dict of splits, not as {table!r:.60}."
        )
    return table


def json_value(value: Any) -> Any:
    """Convert a cell as JSON would have it: None if it is empty, and an object for a type that JSON lacks."""
    if isinstance(value, str | bool | int | Document | None):
        return value
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, float):
        return None if value != value else value
    if isinstance(value, list | tuple):
        return list(map(json_value, value))
    if hasattr(value, "tolist") and not isinstance(listed := value.tolist(), type(value)):  # NumPy's and torch's.
        return json_value(listed)
    is_summary = hasattr(value, "to_row")
    return str(value) if is_summary or isinstance(value, date | Decimal | UUID) else {"type": type(value).__name__}

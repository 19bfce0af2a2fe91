"""Data that a program hands over: a DataFrame, a `datasets.Dataset`, a list of dicts, or a dict of such splits."""

import hashlib
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sized
from datetime import date
from decimal import Decimal
from os import PathLike
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from summkit.data.example import Example
from summkit.data.fields import Fields, Records
from summkit.data.readers.base import SPLITS, WHOLE_FILE, split_name
from summkit.data.tables import rows_of
from summkit.errors import SummkitError

_FOLDER = "given"
_DIGITS = 16


def is_named(data: Any) -> bool:
    """Whether it is a path or a benchmark's name."""
    return isinstance(data, str | PathLike)


def _is_pandas(data: Any, kind: str = "DataFrame") -> bool:
    """Without importing pandas: there can be none of its objects before it is."""
    return isinstance(data, getattr(sys.modules.get("pandas"), kind, ()))


def has_columns(data: Any) -> bool:
    return _is_pandas(data) or hasattr(data, "column_names")


def is_columns(data: Any) -> bool:
    """Whether it is a dict of columns, as a slice of a Dataset is."""
    if not isinstance(data, Mapping):
        return False
    are_lists = all(isinstance(each, Sized) and not isinstance(each, str | bytes | Mapping) for each in data.values())
    return are_lists and len(set(map(len, data.values()))) <= 1


class Given:
    """One table, or one for each split. A split may also be a file."""

    def __init__(self, data: Any, what: str = "data") -> None:
        self.what = what
        self.splits = _splits(data, what)
        self._spilled: dict[str, Any] | None = None

    def table(self, split: str | None) -> tuple[str, Any]:
        """The split to score, and its table. That is None where it is held out from another, as in training."""
        name = split_name(split or (WHOLE_FILE if WHOLE_FILE in self.splits else "test"))
        holds_out = "validation" not in self.splits and self.splits.keys() & {WHOLE_FILE, "train"}
        if holds_out and name in ("train", "validation"):
            return name, None
        if name not in self.splits:
            raise SummkitError(
                f"The {self.what} has no split '{name}' (found: {', '.join(self.splits)}). Choose one with split=."
            )
        return name, self.splits[name]

    def spilled(self, cache: Path) -> dict[str, Any]:
        """A reader block for its copy in the cache. Names come from the content, so the same rows resume a run."""
        if self._spilled is None:  # A generator can be read only once.
            files = {
                "train" if split == WHOLE_FILE else split: table if is_named(table) else self._spill(split, cache)
                for split, table in self.splits.items()
            }
            self._spilled = {"type": "files"} | {split: str(Path(file)) for split, file in files.items()}
        return dict(self._spilled)

    def _spill(self, split: str, cache: Path) -> Path:
        name, digest = self.what if split == WHOLE_FILE else split, hashlib.sha256()
        (cache / _FOLDER).mkdir(parents=True, exist_ok=True)
        scratch = cache / _FOLDER / f"{uuid4().hex}.partial"
        try:
            with scratch.open("wb") as file:
                for _, record in records(self.splits[split], name):
                    line = f"{json.dumps(record, ensure_ascii=False)}\n".encode(errors="backslashreplace")
                    digest.update(line)
                    file.write(line)
            path = cache / _FOLDER / digest.hexdigest()[:_DIGITS] / f"{name}.jsonl"
            path.parent.mkdir(exist_ok=True)
            return path if path.exists() else scratch.replace(path)
        finally:
            scratch.unlink(missing_ok=True)


def examples(table: Any, fields: Fields) -> Iterator[Example]:
    return (row.example(bool(fields.focus)) for row in rows_of(records(table, "data"), fields))


def records(table: Any, what: str, column: str | None = None) -> Records:
    """Each row as it would be read from JSON. With `column`, a row may also be just that column's value."""
    if column and _is_pandas(table, "Series") and table.index.name is not None:  # It may hold the ids.
        table = table.to_frame(column)
    number = 0
    for number, row in enumerate(_rows(table, what), start=1):
        where = f"{what}, row {number}"
        if not (isinstance(row, Mapping) or column):
            raise SummkitError(
                f"{where}: expected a dict such as {{'document': ..., 'summary': ...}}, not {row!r:.60}."
            )
        pairs = row.items() if isinstance(row, Mapping) else [(column, row)]
        yield where, {str(name): _plain(value) for name, value in pairs}
    if not number:
        raise SummkitError(f"There are no rows in {what}.")


def _splits(data: Any, what: str) -> dict[str, Any]:
    named = {key: split_name(str(key)) for key in data} if isinstance(data, Mapping) else {}
    if not (set(named.values()) & set(SPLITS) or (named and all(map(has_columns, data.values())))):
        return {WHOLE_FILE: data}
    if unknown := [key for key, name in named.items() if name not in SPLITS]:
        raise SummkitError(f"The {what} has a split '{unknown[0]}'. Name it {' or '.join(SPLITS)}, or leave it out.")
    if len(set(named.values())) < len(named):
        raise SummkitError(f"The {what} has one split under two names: {', '.join(map(str, named))}.")
    return {name: data[key] for key, name in named.items()}


def _rows(table: Any, what: str) -> Iterable[Any]:
    if _is_pandas(table):
        if any(name is not None and name not in table.columns for name in table.index.names):  # It may hold the ids.
            table = table.reset_index()
        if not table.columns.is_unique:
            raise SummkitError(f"Two columns of {what} have the name '{table.columns[table.columns.duplicated()][0]}'.")
        return (dict(zip(table.columns, row, strict=True)) for row in table.itertuples(index=False, name=None))
    if isinstance(table, Mapping):
        if not is_columns(table):
            raise SummkitError(f"As a dict, {what} needs the keys {', '.join(SPLITS)}, or columns of equal length.")
        return (dict(zip(table, row, strict=True)) for row in zip(*table.values(), strict=True))
    if isinstance(table, bytes | set) or not isinstance(table, Iterable):
        raise SummkitError(
            f"Give {what} as a path, a DataFrame, a Dataset, a list or a dict of splits, not as {table!r:.60}."
        )
    return table


def _plain(value: Any) -> Any:
    """What JSON lacks becomes an object that names it: harmless in a column that isn't read, and never text."""
    if isinstance(value, str | bool | int | None):
        return value
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, float):
        return None if value != value else value
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if hasattr(value, "tolist") and not isinstance(listed := value.tolist(), type(value)):  # NumPy's and torch's.
        return _plain(listed)
    is_summary = hasattr(value, "to_row")
    return str(value) if is_summary or isinstance(value, date | Decimal | UUID) else {"type": type(value).__name__}

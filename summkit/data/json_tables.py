"""JSON Lines, and JSON in the shapes that programs give a table."""

import json
import re
from pathlib import Path
from typing import Any

from summkit.data.fields import Fields, Records
from summkit.data.lines import MAX_ROW_CHARACTERS, checked_lines, too_long
from summkit.documents.opening import open_text, text_start
from summkit.errors import SummkitError
from summkit.files import UnusableJson, parse_json

_READ_AT_ONCE = 1_000_000
_KEY_END = re.compile(r'"(?<!\\")\s*:')


def json_lines(path: Path, encoding: str = "utf-8") -> Records:
    for number, text, record in checked_lines(path, encoding):
        if text and not record:
            if not text.strip():
                continue
            try:
                record = parse_json(text.removeprefix("\ufeff"), strict=False)
            except json.JSONDecodeError as error:
                record = _broken_json(path, number, error, " Each line must be one whole JSON object.")
        if text != "":
            yield f"{path}, line {number}", record


def json_records(path: Path, fields: Fields, encoding: str) -> Records:
    try:
        value = parse_json(_whole_text(path, encoding), strict=False)
    except json.JSONDecodeError as error:
        if error.msg != "Extra data":
            raise _broken_json(path, error.lineno, error) from error
        yield from json_lines(path, encoding)  # Many tools write JSON Lines under this suffix.
        return
    for number, record in enumerate(_json_rows(value, fields), start=1):
        yield f"{path}, item {number}", record


def _whole_text(path: Path, encoding: str) -> str:
    """A table of any size may be one line. But every row has a key, so a long stretch without one is a long row."""
    pieces, stretch = list[str](), 0
    with open_text(path, encoding) as file:
        while piece := file.read(_READ_AT_ONCE):
            stretch = 0 if _KEY_END.search(piece) else stretch + len(piece)
            if stretch > MAX_ROW_CHARACTERS:
                raise too_long(str(path))
            pieces.append(piece if pieces else text_start(piece))
    return "".join(pieces)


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
    if isinstance(error, UnusableJson):
        return SummkitError(f"{path}, line {line}: the JSON can't be read. {error.msg}.")
    return SummkitError(f"{path}, line {line}: broken JSON at column {error.colno}: {error.msg}.{hint}")

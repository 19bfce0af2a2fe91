"""JSON Lines, and JSON in the shapes that programs give a table."""

import json
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from summkit.documents.opening import MOST_BYTES, check_unpacked_size, open_text, text_start, unpacking_limit
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.lines import MAX_ROW_CHARACTERS, checked_lines, too_long
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import UnusableJson, parse_json
from summkit.text.document import TooLarge

_READ_AT_ONCE = 1_000_000
_MOST_ROW_VALUES = 4_000_000
_CELL_BYTES = 150
_LONGEST_TOKEN = 32
_SHALLOW = 100
_STRINGS = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_DECODER = json.JSONDecoder(strict=False)


def json_lines(path: Path, encoding: str = "utf-8") -> Records:
    for number, text, record in checked_lines(path, encoding):
        if text and not record:
            if not text.strip():
                continue
            try:
                record = _excess(f"{path}, line {number}", text) or parse_json(text.removeprefix("\ufeff"), False)
            except json.JSONDecodeError as error:
                record = _broken_json(path, number, error, " Each line must be one whole JSON object.")
        if text != "":
            yield f"{path}, line {number}", record


def json_records(path: Path, fields: Fields, encoding: str) -> Records:
    """A row at a time. What an object holds is known only at its end, so one is read twice."""
    check_unpacked_size(path, MOST_BYTES)
    with _reading(path, encoding) as reader:
        outline = _outline(reader, fields) if reader.next() == "{" else None
        is_lines = bool(outline and reader.next())
    if outline == {}:
        with _reading(path, encoding) as reader:
            reader.value()
            is_lines = bool(reader.next())
    if is_lines:  # Many tools write JSON Lines under this suffix.
        yield from json_lines(path, encoding)
        return
    with _reading(path, encoding) as reader:
        for number, record in enumerate(_json_rows(reader, outline, fields), start=1):
            yield f"{path}, item {number}", record
        if reader.next():
            raise reader.broken(json.JSONDecodeError("Extra data", reader.text, reader.place))


class _Reader:
    """Holds only as much of a file as the value that it is at."""

    def __init__(self, path: Path, file: IO[str]) -> None:
        self.path, self.file = path, file
        self.text, self.place = text_start(file.read(_READ_AT_ONCE)), 0
        self.lines = self.columns = 0
        """Before `text`."""

    def next(self) -> str:
        """The character after any spaces. At the end there is none."""
        while not (found := _NOT_SPACE.search(self.text, self.place)):
            self.place = len(self.text)
            if not self._read_on():
                return ""
        self.place = found.start()
        return found[0]

    def value(self) -> Any:
        self.next()
        while True:
            try:
                value, end = _DECODER.raw_decode(self.text, self.place)
            except (ValueError, RecursionError) as error:
                near_end = getattr(error, "pos", 0) > len(self.text) - _LONGEST_TOKEN
                if (near_end or str(error).startswith("Unterminated")) and self._read_on():
                    continue
                end = len(self.text)
            else:
                if end > len(self.text) - _LONGEST_TOKEN and self._read_on():  # A number may go on.
                    continue
                if isinstance(value, str) or sum(self.text.count(mark, self.place, end) for mark in "[{") < _SHALLOW:
                    self.place = end
                    return value
            try:  # For its limits and its messages.
                value = parse_json(self.text[self.place : end], strict=False)
            except json.JSONDecodeError as error:
                raise self.broken(type(error)(error.msg, self.text, self.place + error.pos)) from error
            self.place = end
            return value

    def members(self) -> Iterator[Any]:
        """Stops before each value of a list or an object, for the caller to read it. Yields an object's keys."""
        closing = "]" if self._take("[{") == "[" else "}"
        mark = self._take(closing) if self.next() == closing else ","
        while mark == ",":
            key = None
            if closing == "}":
                self._expect('"')
                key = self.value()
                self._take(":")
            yield key
            mark = self._take("," + closing)

    def values(self) -> Iterator[Any]:
        """Those of a list or an object. Any other is the only one."""
        for _ in self.members() if self.next() in ("[", "{") else [None]:
            yield self.value()

    def broken(self, error: json.JSONDecodeError) -> SummkitError:
        error.colno += self.columns if error.lineno == 1 else 0
        return _broken_json(self.path, self.lines + error.lineno, error)

    def _expect(self, marks: str) -> None:
        if self.next() not in list(marks):
            raise self.broken(json.JSONDecodeError(f"Expecting {' or '.join(map(repr, marks))}", self.text, self.place))

    def _take(self, marks: str) -> str:
        self._expect(marks)
        self.place += 1
        return self.text[self.place - 1]

    def _read_on(self) -> bool:
        """Doubles what is held of the present value, unless the file has ended."""
        held = len(self.text) - self.place
        if held > MAX_ROW_CHARACTERS:
            raise too_long(str(self.path))
        piece = self.file.read(max(min(held, MAX_ROW_CHARACTERS - held), _READ_AT_ONCE))
        if piece:
            self.lines += self.text.count("\n", 0, self.place)
            line_start = self.text.rfind("\n", 0, self.place) + 1
            self.columns = self.place - line_start + (0 if line_start else self.columns)
            self.text, self.place = self.text[self.place :] + piece, 0
            if error := _excess(str(self.path), self.text):
                raise error
        return bool(piece)


@contextmanager
def _reading(path: Path, encoding: str) -> Iterator[_Reader]:
    with open_text(path, encoding) as file:
        yield _Reader(path, file)


def _outline(reader: _Reader, fields: Fields) -> dict[str, Any]:
    """An object without its content: a list has only a stand-in for its first item. That of a plain row is empty."""
    outline: dict[str, Any] = {}
    for key in reader.members():
        kind, first = reader.next(), list[Any]()
        if kind not in ("[", "{") and fields.candidates(fields.required[0], [key]):
            return {}
        for value in reader.values():
            first = first or [{} if isinstance(value, dict) else None]
        outline[key] = first if kind == "[" else {} if kind == "{" else None
        if len(outline) > _MOST_ROW_VALUES // 2:
            raise _too_many_values(str(reader.path))
    return outline


def _json_rows(reader: _Reader, outline: dict[str, Any] | None, fields: Fields) -> Iterator[Any]:
    """A list of rows, an object that wraps one such list, pandas' columns, or a single row."""
    if outline is None:
        return reader.values()
    lists = [key for key, value in outline.items() if isinstance(value, list)]
    if not fields.candidates(fields.required[0], outline):
        if len(lists) == 1:
            return _wrapped_rows(reader, lists[0])
    elif all(isinstance(column, dict) for column in outline.values()):
        return _column_rows(reader, fields.match(list(outline), str(reader.path)).values())
    elif list(outline.values()) == [[{}]]:
        return _wrapped_rows(reader, lists[0])
    elif len(lists) == len(outline) > 1:
        raise SummkitError(
            "A JSON object of lists could be one row or a table of columns. Write a list of objects, one a row."
        )
    return iter([reader.value()])


def _wrapped_rows(reader: _Reader, wanted: str) -> Iterator[Any]:
    for key in reader.members():
        yield from (value for value in reader.values() if key == wanted)


def _column_rows(reader: _Reader, wanted: Collection[str]) -> Iterator[dict[str, Any]]:
    """No row is whole before the last column, so those that are wanted have to be in memory."""
    rows: dict[str, dict[str, Any]] = {}
    room = limit = unpacking_limit(reader.path)
    for name in reader.members():
        for label in reader.members():
            value = reader.value()
            row = rows.get(label) or rows.setdefault(label, dict.fromkeys(wanted))
            row |= {name: value} if name in wanted else {}
            if (room := room - _CELL_BYTES - len(str(value)) * (name in wanted)) < 0:
                raise TooLarge(
                    f"{reader.path} is stored by columns, and passes the limit of {limit:,} bytes in memory. "
                    "Save it as JSON Lines, or as a list of rows."
                )
    yield from rows.values()


def _excess(where: str, text: str) -> SummkitError | None:
    """A value takes up to a hundred times as much memory as its text, so they are counted before they are parsed."""

    def too_many(text: str) -> bool:
        return len(text) > _MOST_ROW_VALUES and sum(map(text.count, "[{,:")) > _MOST_ROW_VALUES

    if not too_many(text):
        return None
    outside, strings = _STRINGS.subn("", text, _MOST_ROW_VALUES)
    return _too_many_values(where) if strings == _MOST_ROW_VALUES or too_many(outside) else None


def _too_many_values(where: str) -> TooLarge:
    return TooLarge(f"{where}: a row passes the limit of {_MOST_ROW_VALUES:,} JSON values. Keep only its texts.")


def _broken_json(path: Path, line: int, error: json.JSONDecodeError, hint: str = "") -> SummkitError:
    if isinstance(error, UnusableJson):
        return SummkitError(f"{path}, line {line}: the JSON can't be read. {error.msg}.")
    return SummkitError(f"{path}, line {line}: broken JSON at column {error.colno}: {error.msg}.{hint}")

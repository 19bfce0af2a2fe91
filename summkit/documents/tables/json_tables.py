"""Reading JSON Lines, and JSON in the shapes that programs give a table."""

import json
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import IO, Any

from summkit.documents.decoding import text_start
from summkit.documents.opening import MOST_BYTES, check_unpacked_size, open_text, unpacking_limit
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.lines import MAX_ROW_CHARACTERS, checked_lines, too_long
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import UnusableJson, parse_json
from summkit.text.document import TooLarge

_READ_AT_ONCE = 1_000_000
_MOST_ROW_VALUES = 4_000_000
_TOO_MANY = "{}: a row passes the limit of {:,} JSON values. Keep only its texts."
_ONE_A_LINE = " Each line must be one whole JSON object. If the whole file is one JSON list, name it .json."
_LONGEST_TOKEN = 32
_STRINGS = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"?', re.DOTALL)
_NOT_SPACE = re.compile(r"[^ \t\r\n]")
_DECODER = json.JSONDecoder(strict=False)


def json_lines(path: Path, fields: Fields, encoding: str) -> Records:
    """Yield each line's value. pyarrow's reader would refuse a column of mixed types, and stop at a broken line."""
    for number, text, unreadable in checked_lines(path, encoding):
        where = f"{path}, line {number}"
        if unreadable:
            yield where, unreadable
        elif text and not text.isspace():
            try:
                yield where, _too_many_values(where, text) or parse_json(text.removeprefix("\ufeff"), strict=False)
            except json.JSONDecodeError as error:
                yield where, _broken_json(where, error, _ONE_A_LINE)


def json_records(path: Path, fields: Fields, encoding: str) -> Records:
    """Yield a row at a time. What an object holds is known only at its end, so one is read twice."""
    check_unpacked_size(path, MOST_BYTES)
    with open_text(path, encoding) as file:
        stream = _JsonStream(path, file)
        if not stream.next():
            return
        outline = _outline(stream, fields) if stream.next() == "{" else None
        is_lines = bool(outline and stream.next())
    if not is_lines:
        with open_text(path, encoding) as file:
            stream = _JsonStream(path, file)
            rows = stream.values() if outline is None else _rows_of_object(stream, outline, fields)
            if not (is_lines := outline == {} and bool(stream.next())):
                yield from ((f"{path}, item {number}", row) for number, row in enumerate(rows, start=1))
                if stream.next():
                    raise stream.broken("Extra data")
    if is_lines:  # Many tools write JSON Lines under this suffix.
        yield from json_lines(path, fields, encoding)


class _JsonStream:
    """Holds only as much of a file as the value that it is at.

    Unlike ijson, it takes NaN and raw line breaks as `json` does, bounds a value's size, and names an error's line.
    """

    def __init__(self, path: Path, file: IO[str]) -> None:
        self.path, self.file = path, file
        self.text, self.place = text_start(file.read(_READ_AT_ONCE)), 0
        self.lines = self.columns = 0  # Those before `text`.

    def next(self) -> str:
        """Move past any spaces, and return the character there. At the end there is none."""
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
                if isinstance(value, str) or sum(self.text.count(mark, self.place, end) for mark in "[{") < 100:
                    break
            try:  # It is broken, or may nest too deep. This has the limits and the messages.
                value = parse_json(self.text[self.place : end], strict=False)
                break
            except json.JSONDecodeError as error:
                raise self.broken(error.msg, error.pos, type(error)) from error
        self.place = end
        return value

    def members(self) -> Iterator[Any]:
        """Stop before each value of a list or an object, for the caller to read it. An object yields its keys."""
        closing = "]" if self._take("[{") == "[" else "}"
        mark = self._take(closing) if self.next() == closing else ","
        while mark == ",":
            key = None
            if closing == "}":
                if self.next() != '"':
                    raise self.broken("Expecting '\"'")
                key = self.value()
                self._take(":")
            yield key
            mark = self._take("," + closing)

    def values(self) -> Iterator[Any]:
        """Yield the values in a list or an object, or else the one value that is here."""
        for _ in self.members() if self.next() in ("[", "{") else [None]:
            yield self.value()

    def broken(self, cause: str, offset: int = 0, kind: type = json.JSONDecodeError) -> SummkitError:
        error = kind(cause, self.text, self.place + offset)
        error.colno += self.columns if error.lineno == 1 else 0
        return _broken_json(f"{self.path}, line {self.lines + error.lineno}", error)

    def _take(self, marks: str) -> str:
        if self.next() not in list(marks):
            raise self.broken(f"Expecting {' or '.join(map(repr, marks))}")
        self.place += 1
        return self.text[self.place - 1]

    def _read_on(self) -> bool:
        """Double what is held of the present value, unless the file has ended."""
        held = len(self.text) - self.place
        if held > MAX_ROW_CHARACTERS:
            raise too_long(str(self.path))
        piece = self.file.read(max(min(held, MAX_ROW_CHARACTERS - held), _READ_AT_ONCE))
        if piece:
            self.lines += self.text.count("\n", 0, self.place)
            line_start = self.text.rfind("\n", 0, self.place) + 1
            self.columns = self.place - line_start + (0 if line_start else self.columns)
            self.text, self.place = self.text[self.place :] + piece, 0
            if error := _too_many_values(str(self.path), self.text):
                raise error
        return bool(piece)


def _outline(stream: _JsonStream, fields: Fields) -> dict[str, Any]:
    """Return an object's keys, each with a stand-in for its value's type. For a plain row, stop early with none."""
    outline: dict[str, Any] = {}
    for key in stream.members():
        kind, first = stream.next(), list[Any]()
        if kind not in ("[", "{") and fields.candidates(fields.required[0], [key]):
            return {}
        for value in stream.values():
            first = first or [{} if isinstance(value, dict) else None]
        outline[key] = first if kind == "[" else {} if kind == "{" else None
        if len(outline) > _MOST_ROW_VALUES // 2:
            raise TooLarge(_TOO_MANY.format(stream.path, _MOST_ROW_VALUES))
    return outline


def _rows_of_object(stream: _JsonStream, outline: dict[str, Any], fields: Fields) -> Iterator[Any]:
    """Read an object that wraps one list of rows, that holds pandas' columns, or that is a single row."""
    lists = [key for key, value in outline.items() if isinstance(value, list)]
    has_column = fields.candidates(fields.required[0], outline)
    if len(lists) == 1 and (not has_column or list(outline.values()) == [[{}]]):
        return (value for key in stream.members() for value in stream.values() if key == lists[0])
    has_column = fields.suited_to(list(outline)).candidates(fields.required[0], outline)
    if has_column and all(isinstance(column, dict) for column in outline.values()):
        matched = fields.match(list(outline), str(stream.path))
        return _column_rows(stream, outline if fields.keeps_all else matched.values())
    if has_column and len(lists) == len(outline) > 1:
        raise SummkitError(
            f"{stream.path}: a JSON object of lists could be one row or a table of columns. "
            "Write a list of objects, one a row."
        )
    return iter([stream.value()])


def _column_rows(stream: _JsonStream, wanted: Collection[str]) -> Iterator[dict[str, Any]]:
    """Gather the wanted columns in memory, since no row is whole before the last of them."""
    rows: dict[str, dict[str, Any]] = {}
    room = limit = unpacking_limit(stream.path)
    for name in stream.members():
        for label in stream.members():
            value = stream.value()
            row = rows.get(label) or rows.setdefault(label, dict.fromkeys(wanted))
            row |= {name: value} if name in wanted else {}
            if (room := room - 150 - len(str(value)) * (name in wanted)) < 0:  # Python spends 150 bytes on a cell.
                raise TooLarge(
                    f"{stream.path} is stored by columns, and passes the limit of {limit:,} bytes in memory. "
                    "Save it as JSON Lines, or as a list of rows."
                )
    yield from rows.values()


def _too_many_values(where: str, text: str) -> SummkitError | None:
    """Count the values before they are parsed, since one takes up to a hundred times as much memory as its text."""
    if len(text) <= _MOST_ROW_VALUES or sum(map(text.count, "[{,:")) <= _MOST_ROW_VALUES:
        return None
    outside, strings = _STRINGS.subn("", text, _MOST_ROW_VALUES)
    too_many = strings == _MOST_ROW_VALUES or sum(map(outside.count, "[{,:")) > _MOST_ROW_VALUES
    return TooLarge(_TOO_MANY.format(where, _MOST_ROW_VALUES)) if too_many else None


def _broken_json(where: str, error: json.JSONDecodeError, hint: str = "") -> SummkitError:
    if isinstance(error, UnusableJson):
        return SummkitError(f"{where}: the JSON can't be read. {error.msg}.")
    return SummkitError(f"{where}: broken JSON at column {error.colno}: {error.msg}.{hint}")

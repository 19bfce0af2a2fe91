"""Reading CSV and TSV files, as spreadsheets and people save them."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from pathlib import Path

from summkit.documents.opening import format_suffix
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.grid import Grid
from summkit.documents.tables.headers import HEADER_WITHIN, find_header
from summkit.documents.tables.lines import MAX_ROW_CHARACTERS, FileLine, checked_lines, too_long
from summkit.runtime.errors import SummkitError
from summkit.text.rules.completeness import ends_on_stop

_INSIDE_NUMBER = re.compile(r"\d,\d{3}(?: [a-z]|\.$)")
_QUOTED_LINES = re.compile(r'^"(?:[^"\n]|"")*+\n(?:[^"]|"")*+"\r?$', re.MULTILINE)
_LINES_AHEAD = 200
_LINE_COST = 20  # In characters, so that a row of millions of empty lines is refused too.


def delimited_records(path: Path, fields: Fields, encoding: str) -> Records:
    """Yield each row's place and cells, passing over empty rows and any title above the header."""
    csv.field_size_limit(2**31 - 1)
    rows = _RowReader(path, checked_lines(path, encoding))
    header = rows.read_header(fields)
    if header is None:
        return
    matched = fields.match(header, rows.where)
    needed = max(header.index(name) for role, name in matched.items() if role != "focus" or fields.focus) + 1
    rows.width = max(index for index, name in enumerate(header) if name) + 1
    column, separator = max(header.index(matched[role]) for role in fields.required), rows.separator
    spaced = f"{separator} " in rows.first_line
    advice = f"A text that holds {separator!r} or a line break must be in double quotes."
    for cells in rows:
        where = rows.where
        if isinstance(cells, SummkitError):
            yield where, cells
            continue
        stripped, spare = [cell.strip() for cell in cells], len(cells) > len(header) and not rows.padded
        # In a table of one column, a quoted empty cell is a row like any other. Joined files repeat their header.
        if stripped == header or not (any(stripped) or (len(header) == 1 and cells == [""])):
            continue
        if any(stripped[len(header) :]) or len(cells) < needed or (spare and _may_be_cut(cells[column:])):
            problem = f"the row has {len(cells)} cell(s) and the header {rows.width}"
            yield where, SummkitError(f"{where}: {problem}. {advice}")
        elif _goes_on(cells[column:], rows.first_line, separator, spaced):
            yield where, SummkitError(f"{where}: the {header[column]!r} seems to go on in the next cell. {advice}")
        else:
            yield where, dict(zip(header, cells, strict=False))


def delimited_grid(path: Path, fields: Fields, encoding: str) -> Grid | None:
    """Read every row as it was typed. One whose cells can't be told apart is an error."""
    csv.field_size_limit(2**31 - 1)
    reader = _RowReader(path, checked_lines(path, encoding))
    if (names := reader.read_header(fields)) is None:
        return None
    fields.match(names, header := reader.where)
    reader.width = max(index for index, name in enumerate(names) if name) + 1
    titles = csv.reader(reader.titles, delimiter=reader.separator)
    rows = {f"{path}, line {number}": cells for number, cells in enumerate(titles, start=1)}
    for cells in chain([names], reader):
        if isinstance(cells, SummkitError):
            raise cells
        rows[reader.where] = reader.with_spaces(cells)
    return Grid(rows, header, reader.separator)


def _may_be_cut(cells: list[str]) -> bool:
    """Tell whether the first cell is a text without its stop, and more follows it."""
    return any(cells[1:]) and not (cells[0] and ends_on_stop(cells[0]))


def _goes_on(cells: list[str], line: str, separator: str, spaced: bool) -> bool:
    """Tell whether the first two cells are one unquoted sentence, cut at a comma. A `spaced` header has ", " itself."""
    if separator not in ",;" or not (_may_be_cut(cells) and cells[0] and cells[1]):
        return False
    text, *rest = cells
    if " " in text and _INSIDE_NUMBER.match(f"{text[-1]},{rest[0]}") and f"{text},{rest[0]}" in line:
        return True
    if spaced or f"{separator} {text}" in line or f"{text}{separator} {rest[0]}" not in line:
        return False
    return " " in rest[0] or not rest[-1] or any(map(ends_on_stop, filter(None, rest)))


class _RowReader(Iterator[list[str] | SummkitError]):
    """Gives each row's cells, or its error. Unlike `csv.reader`, it goes on after broken quoting."""

    def __init__(self, path: Path, lines: Iterator[FileLine]) -> None:
        self.path, self.lines, self.waiting = path, lines, deque[FileLine]()
        self.separator = "\t" if format_suffix(path) == ".tsv" else ","
        self.width = 0
        self.padded = False  # Some programs end every row but the header with a separator.
        self.quotes_cells = False
        self.where = self.first_line = ""  # Of the latest row.
        self.taken: list[FileLine] = []
        self.titles: list[str] = []

    def read_header(self, fields: Fields) -> list[str] | None:
        """Choose the separator, and read on to the end of the header. A blank file has none."""
        head = self._peek(HEADER_WITHIN)
        blank = len(list(takewhile(lambda line: not line.strip(), head)))
        if not any(map(str.strip, head)):
            if self.waiting and (error := self.waiting[-1].error):
                raise error
            return None
        tables = {each: [_cells(line, each) for line in head[blank:]] for each in ",;\t|"}
        top, self.separator = find_header(tables, fields, self.separator)
        whole = (line for line in head[blank + top + 1 :] if self.separator in line and line.count('"') % 2 == 0)
        self.padded = all(line.rstrip().endswith(self.separator) for line in whole)
        self.titles = head[: blank + top]
        self.waiting = deque(islice(self.waiting, blank + top, None))
        if isinstance(names := next(self), SummkitError):
            raise names
        return [name.strip() for name in names]

    def __next__(self) -> list[str] | SummkitError:
        taken = self.taken = []
        reader = csv.reader(self._feed(taken), delimiter=self.separator, strict=True, skipinitialspace=True)
        try:
            cells, fault = next(reader), None
        except csv.Error as error:
            cells, fault = [], error
        self.first_line = taken[0].text or ""
        # Most programs write tab-separated text without quoting, so a quotation mark in it may be only that.
        unquoted = self.separator == "\t" and (fault or self._are_rows(taken))
        if unquoted or fault:
            self.waiting.extendleft(reversed(taken[1:]))
            del taken[1:]
        if self.separator == "\t" and self.width == 1 and self._is_ambiguous(taken):
            return SummkitError(
                f"{self.where} to {taken[-1].number}: these could be one text in double quotes, or a row each. "
                "Add a column of ids, or save the table as CSV or JSON Lines."
            )
        if unquoted:
            cells = [cell.lstrip(" ") for cell in self.first_line.rstrip("\r\n").split("\t")]
        elif fault:
            rest = self._rest_of_broken_row()
            return SummkitError(
                f"{self.where}{f' to {rest[-1].number}' if rest else ''}: broken quoting ({fault}). A cell that "
                "starts with a double quote must end with one, and double those inside it."
            )
        return next((line.error for line in taken if line.error), cells)

    def with_spaces(self, cells: list[str]) -> list[str]:
        """Give the latest row's cells back the spaces around them, unless those stand outside quotation marks."""
        quoted = next(csv.reader((line.text or "" for line in self.taken), delimiter=self.separator))
        for typed in (quoted, self.first_line.rstrip("\r\n").split(self.separator)):
            if list(map(str.strip, typed)) == list(map(str.strip, cells)):
                return typed
        return cells

    def _feed(self, taken: list[FileLine]) -> Iterator[str]:
        size = 0
        while line := self.waiting.popleft() if self.waiting else next(self.lines, None):
            if line.text is None:  # There is no telling where its quoted cells end, so reading can't go on.
                raise too_long(f"{self.path}, line {line.number}")
            taken.append(line)
            self.where = f"{self.path}, line {taken[0].number}"
            if (size := size + len(line.text) + _LINE_COST) > MAX_ROW_CHARACTERS + _LINE_COST:
                raise SummkitError(f"{too_long(self.where)} If it is short, a double quote is never closed.")
            yield line.text

    def _peek(self, count: int) -> list[str]:
        """Return the next lines without taking them. They end before one that is too long."""
        while len(self.waiting) < count and not (self.waiting and self.waiting[-1].text is None):
            if not (line := next(self.lines, None)):
                break
            self.waiting.append(line)
        return [line.text for line in islice(self.waiting, count) if line.text is not None]

    def _rest_of_broken_row(self) -> list[FileLine]:
        """Take the lines up to the last that closes a quoted cell, before any opens another."""
        separator, at_start = re.escape(self.separator), "|^" if self.first_line.startswith('"') else ""
        opening = re.compile(f'(?:{separator}{at_start})"(?![\\s{separator}]|$)')
        closing = re.compile(f'"(?:{separator}|\\r?$)')
        inside = takewhile(lambda text: not opening.search(text), self._peek(_LINES_AHEAD))
        count = max((number for number, text in enumerate(inside, start=1) if closing.search(text)), default=0)
        return [self.waiting.popleft() for _ in range(count)]

    def _are_rows(self, lines: list[FileLine]) -> bool:
        """Tell whether lines that two quotation marks would join are each a whole row."""
        texts = [line.text for line in lines if line.text and line.text.strip()]
        whole = (text.count("\t") == self.width - 1 and not text.startswith("\t") for text in texts)
        return len(texts) > 1 and self.width > 1 and all(whole)

    def _is_ambiguous(self, lines: list[FileLine]) -> bool:
        """Tell whether quoted lines in a table of one column could be rows, since nothing shows that it quotes."""
        if len(lines) < 2 or self.quotes_cells:
            return False
        blank_or_doubled = any(not line.text or line.text.isspace() or '""' in line.text for line in lines)
        self.quotes_cells = blank_or_doubled or bool(_QUOTED_LINES.search("".join(self._peek(_LINES_AHEAD))))
        return not self.quotes_cells


def _cells(line: str, separator: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    except csv.Error:
        return []

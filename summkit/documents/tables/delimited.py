"""CSV and TSV files, as spreadsheets and people save them."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from summkit.documents.opening import format_suffix
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.headers import HEADER_WITHIN, header_above, header_rank, is_title
from summkit.documents.tables.lines import MAX_ROW_CHARACTERS, Line, checked_lines, too_long
from summkit.runtime.errors import SummkitError
from summkit.text.rules.completeness import ends_on_stop

_SEPARATORS = ",;\t|"
_INSIDE_NUMBER = re.compile(r"\d,\d{3}(?: [a-z]|\.$)")
_QUOTED_LINES = re.compile(r'^"(?:[^"\n]|"")*+\n(?:[^"]|"")*+"\r?$', re.MULTILINE)
_LONGEST_BROKEN_ROW = 200
"""In lines."""
_LINE_COST = 20
"""Counted for each line of a row, so that millions of empty ones are refused too."""


def delimited_records(path: Path, fields: Fields, encoding: str) -> Records:
    """Yield each row's place and cells, passing over empty rows and any title above the header."""
    csv.field_size_limit(2**31 - 1)
    lines = checked_lines(path, encoding)
    head = []
    for line in islice(lines, HEADER_WITHIN):
        head.append(line)
        if line.text is None:
            break
    texts = [line.text or "" for line in head]
    if not any(text.strip() for text in texts):
        if head and head[-1].error:
            raise head[-1].error
        return
    skipped, separator = _find_header(texts, fields, "\t" if format_suffix(path) == ".tsv" else ",")
    rows = _Rows(path, head[skipped:], lines, separator)
    where, names = next(rows)
    if isinstance(names, SummkitError):
        raise names
    header = [name.strip() for name in names]
    matched = fields.match(header, where)
    needed = max(header.index(name) for role, name in matched.items() if role != "focus" or fields.focus) + 1
    rows.width = max(index for index, name in enumerate(header) if name) + 1
    text_column = max(header.index(matched[role]) for role in fields.required)
    # Some programs end every row but the header with a separator.
    padded = all(text.rstrip().endswith(separator) for text in texts[skipped + 1 :] if _is_whole_row(text, separator))
    spaced = f"{separator} " in rows.first_line
    advice = f"A text that holds {separator!r} or a line break must be in double quotes."
    for where, cells in rows:
        if isinstance(cells, SummkitError):
            yield where, cells
        # In a table of one column, a quoted empty cell is a row like any other.
        elif not any(cell.strip() for cell in cells) and not (len(header) == 1 and cells == [""]):
            continue
        elif (
            any(cell.strip() for cell in cells[len(header) :])
            or len(cells) < needed
            or (len(cells) > len(header) and not padded and _may_be_cut(cells[text_column:]))
        ):
            yield (
                where,
                SummkitError(f"{where}: the row has {len(cells)} cell(s) and the header {rows.width}. {advice}"),
            )
        elif _goes_on(cells[text_column:], rows.first_line, separator, spaced):
            yield where, SummkitError(f"{where}: the {header[text_column]!r} seems to go on in the next cell. {advice}")
        elif [cell.strip() for cell in cells] != header:  # Joined files repeat their header.
            yield where, dict(zip(header, cells, strict=False))


def _is_whole_row(line: str, separator: str) -> bool:
    return separator in line and line.count('"') % 2 == 0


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


class _Rows(Iterator[tuple[str, list[str] | SummkitError]]):
    """Each row's place and cells, or its error."""

    def __init__(self, path: Path, head: list[Line], lines: Iterator[Line], separator: str) -> None:
        self.path = path
        self.waiting = deque(head)
        self.lines = lines
        self.separator = separator
        self.width = 0
        self.quotes_cells = False
        self.first_line = ""
        """Of the latest row."""

    def __next__(self) -> tuple[str, list[str] | SummkitError]:
        taken: list[Line] = []
        reader = csv.reader(self._feed(taken), delimiter=self.separator, strict=True, skipinitialspace=True)
        try:
            cells, fault = next(reader), None
        except csv.Error as error:
            cells, fault = [], error
        # Most programs write tab-separated text without quoting, so a quotation mark in it may be only that.
        typed = self.separator == "\t" and (fault or self._are_rows(taken))
        if typed or fault:
            self.waiting.extendleft(reversed(taken[1:]))
            del taken[1:]
        where, self.first_line = self._place(taken), taken[0].text or ""
        if self.separator == "\t" and self.width == 1 and self._is_ambiguous(taken):
            return where, SummkitError(
                f"{where} to {taken[-1].number}: these could be one text in double quotes, or a row each. "
                "Add a column of ids, or save the table as CSV or JSON Lines."
            )
        if typed:
            cells = [cell.lstrip(" ") for cell in (taken[0].text or "").rstrip("\r\n").split("\t")]
        elif fault:
            rest = self._rest_of_row(taken[0].text or "")
            return where, SummkitError(
                f"{where}{f' to {rest[-1].number}' if rest else ''}: broken quoting ({fault}). A cell that starts "
                "with a double quote must end with one, and double those inside it."
            )
        return where, next((line.error for line in taken if line.error), cells)

    def _rest_of_row(self, first: str) -> list[Line]:
        """Take a broken row's further lines: up to the last that closes a quoted cell, before any opens another."""
        separator = re.escape(self.separator)
        opening = re.compile(f'(?:{separator}{"|^" if first.startswith(chr(34)) else ""})"(?![\\s{separator}]|$)')
        closing = re.compile(f'"(?:{separator}|\\r?$)')
        self.waiting.extend(islice(self.lines, max(_LONGEST_BROKEN_ROW - len(self.waiting), 0)))
        count = 0
        for number, line in enumerate(islice(self.waiting, _LONGEST_BROKEN_ROW), start=1):
            if line.text is None or opening.search(line.text):
                break
            count = number if closing.search(line.text) else count
        return [self.waiting.popleft() for _ in range(count)]

    def _feed(self, taken: list[Line]) -> Iterator[str]:
        size = 0
        while line := self.waiting.popleft() if self.waiting else next(self.lines, None):
            if line.text is None:  # There is no telling where its quoted cells end, so reading can't go on.
                raise too_long(self._place([line]))
            taken.append(line)
            size += len(line.text) + _LINE_COST
            if size > MAX_ROW_CHARACTERS + _LINE_COST:
                raise SummkitError(f"{too_long(self._place(taken))} If it is short, a double quote is never closed.")
            yield line.text

    def _are_rows(self, lines: list[Line]) -> bool:
        """Whether lines that two quotation marks would join are each a whole row."""
        texts = [line.text for line in lines if line.text and line.text.strip()]
        whole = (text.count("\t") == self.width - 1 and not text.startswith("\t") for text in texts)
        return len(texts) > 1 and self.width > 1 and all(whole)

    def _is_ambiguous(self, lines: list[Line]) -> bool:
        """In a table of one column no tab tells rows apart. Only other signs show that it quotes as CSV does."""
        texts = [line.text or "" for line in lines]
        if len(texts) < 2 or self.quotes_cells:
            return False
        self.waiting.extend(islice(self.lines, max(_LONGEST_BROKEN_ROW - len(self.waiting), 0)))
        later = "".join(line.text or "" for line in self.waiting)
        self.quotes_cells = any(not text.strip() or '""' in text for text in texts) or bool(_QUOTED_LINES.search(later))
        return not self.quotes_cells

    def _place(self, lines: list[Line]) -> str:
        return f"{self.path}, line {lines[0].number}"


def _find_header(lines: list[str], fields: Fields, usual: str) -> tuple[int, str]:
    """The line and separator that give the most of the wanted columns, the earliest among equals."""
    tables = {each: [_cells(line, each) for line in lines] for each in _SEPARATORS}
    first = next(index for index, line in enumerate(lines) if line.strip())
    is_one_cell = not any(any(rows[first][1:]) for rows in tables.values())
    if is_one_cell and any(is_title(tables[each][first:], fields) for each in ("\t" if usual == "\t" else _SEPARATORS)):
        for rows in tables.values():
            rows[first] = []
    ranks = (
        (header_rank(row, fields), -index, len(row), each == usual, each)
        for each, rows in tables.items()
        for index, row in enumerate(rows)
    )
    _, best, _, _, separator = max(ranks)
    for each, rows in tables.items():
        above = header_above(rows, -best, fields)
        if above is not None and (each == separator or len(rows[above]) == len(rows[-best]) > 1):
            return above, max(_SEPARATORS, key=lambda other: (len(tables[other][above]), other == usual))
    return -best, separator


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []

"""CSV and TSV files, as spreadsheets and people save them."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from summkit.data.fields import HEADER_WITHIN, Fields, Records
from summkit.data.lines import MAX_ROW_CHARACTERS, Line, checked_lines, too_long
from summkit.documents.opening import format_suffix
from summkit.errors import SummkitError

_SEPARATORS = ",;\t|"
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
    for where, cells in rows:
        if isinstance(cells, SummkitError):
            yield where, cells
        # In a table of one column, a quoted empty cell is a row like any other.
        elif not any(cell.strip() for cell in cells) and not (len(header) == 1 and cells == [""]):
            continue
        elif any(cell.strip() for cell in cells[len(header) :]) or len(cells) < needed:
            advice = f"A text that holds {separator!r} or a line break must be in double quotes."
            yield (
                where,
                SummkitError(f"{where}: the row has {len(cells)} cell(s) and the header {rows.width}. {advice}"),
            )
        elif [cell.strip() for cell in cells] != header:  # Joined files repeat their header.
            yield where, dict(zip(header, cells, strict=False))


class _Rows(Iterator[tuple[str, list[str] | SummkitError]]):
    """Each row's place and cells, or its error."""

    def __init__(self, path: Path, head: list[Line], lines: Iterator[Line], separator: str) -> None:
        self.path = path
        self.waiting = deque(head)
        self.lines = lines
        self.separator = separator
        self.width = 0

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
        where = self._place(taken)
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

    def _place(self, lines: list[Line]) -> str:
        return f"{self.path}, line {lines[0].number}"


def _find_header(lines: list[str], fields: Fields, usual: str) -> tuple[int, str]:
    """The line and separator that give the most of the wanted columns, the earliest among equals."""
    options = []
    for index, line in enumerate(lines):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                found, has_id, width = fields.header_rank(cells)
                rank = (found, has_id, width > 1 and not found, width > 0, -index, width)
                options.append((rank, separator == usual, index, separator))
    return max(options)[2:]

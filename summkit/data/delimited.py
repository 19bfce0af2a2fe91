"""CSV and TSV files, as spreadsheets and people save them."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from summkit.data.fields import Fields
from summkit.documents.opening import format_suffix, read_lines
from summkit.errors import SummkitError

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 30


def delimited_records(path: Path, fields: Fields, encoding: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield each row's place and cells, passing over empty rows and any title above the header."""
    csv.field_size_limit(2**31 - 1)
    lines = read_lines(path, encoding)
    head = list(islice(lines, _HEADER_WITHIN))
    if not any(line.strip() for line in head):
        return
    skipped, separator = _find_header(head, fields, "\t" if format_suffix(path) == ".tsv" else ",")
    reader = csv.reader(chain(head[skipped:], lines), delimiter=separator, strict=True, skipinitialspace=True)
    where = f"{path}, line {skipped + 1}"
    try:
        header = [name.strip() for name in next(reader)]
        needed = max(map(header.index, fields.match(header, where).values())) + 1
        width = max(index for index, name in enumerate(header) if name) + 1
        while True:
            where = f"{path}, line {skipped + reader.line_num + 1}"
            if (cells := next(reader, None)) is None:
                return
            # In a table of one column, a quoted empty cell is a row like any other.
            if not any(cell.strip() for cell in cells) and not (len(header) == 1 and cells == [""]):
                continue
            if any(cell.strip() for cell in cells[len(header) :]) or len(cells) < needed:
                raise SummkitError(
                    f"{where}: the row has {len(cells)} cell(s) and the header {width}. "
                    f"A text that holds {separator!r} or a line break must be in double quotes."
                )
            if [cell.strip() for cell in cells] != header:  # Joined files repeat their header.
                yield where, dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise SummkitError(
            f"{where}: broken quoting ({error}). A cell that starts with a double quote must end with "
            "one, and double those inside it."
        ) from error


def _find_header(lines: list[str], fields: Fields, usual: str) -> tuple[int, str]:
    """The line and separator that give the most of the wanted columns, the earliest among equals."""
    options = []
    for index, line in enumerate(lines):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
                names = [cell.strip() for cell in cells if cell.strip()]
                found = sum(bool(fields.candidates(role, names)) for role in fields.required)
                named = bool(found and fields.candidates("id", names))
                rank = (found, named, len(names) > 1 and not found, bool(names), -index, len(names))
                options.append((rank, separator == usual, index, separator))
    return max(options)[2:]

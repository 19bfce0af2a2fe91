"""Reading Excel workbooks."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

from summkit.documents.opening import damaged
from summkit.documents.package import open_package
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.headers import HEADER_WITHIN, find_header, header_rank
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.locks import Lock

_filtering = Lock()  # All threads share the filters of warnings.


def spreadsheet_records(path: Path, fields: Fields, encoding: str) -> Records:
    """Read the first sheet that has the wanted columns, with its cells as a CSV file of it would have them."""
    import openpyxl

    try:
        with _filtering, warnings.catch_warnings(action="ignore", category=UserWarning):  # They concern styles.
            workbook = openpyxl.load_workbook(open_package(path, is_document=False), read_only=True, data_only=True)
        with closing(workbook):
            yield from _records(path, [each for each in workbook.worksheets if each.sheet_state == "visible"], fields)
    except SummkitError:
        raise
    except Exception as error:  # The ZIP and XML parsers share no base class.
        raise damaged(path, error) from error


def _records(path: Path, sheets: Sequence[Any], fields: Fields) -> Records:
    found = []
    for sheet in sheets:
        rows = _rows(path, sheet)
        if head := list(islice(rows, HEADER_WITHIN)):
            stripped = [[cell.strip() for cell in cells] for _, cells in head]
            top, _ = find_header({"": stripped}, fields, "")
            is_usual = header_rank(stripped[top], fields)[0] == len(fields.required)
            wanted, _, several, _ = header_rank(stripped[top], fields.suited_to(stripped[top]))
            # A sheet of notes may have a cell that says "Summary", but it has no other columns.
            found.append(((is_usual, wanted, several), sheet.title, stripped[top], chain(head[top:], rows)))
    if not found:
        return
    best, title, header, rows = max(found, key=lambda each: each[0])
    fields.match(header, next(rows)[0])
    if others := [repr(name) for rank, name, *_ in found if rank == best and name != title]:
        console.warn(f"{path}: only the sheet '{title}' is read. Save {', '.join(others)} apart to read them too.")
    for where, cells in rows:
        if [cell.strip() for cell in cells] != header:
            yield where, dict(zip(header, chain(cells, repeat("")), strict=False))


def _rows(path: Path, sheet: Any) -> Iterator[tuple[str, list[str]]]:
    """Yield the place and the cells of each row that isn't empty."""
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs state a wrong size, past which nothing would be read.
    for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
        values = (int(value) if isinstance(value, float) and value.is_integer() else value for value in row)
        cells = ["" if value is None else unescape(str(value)) for value in values]
        if any(map(str.strip, cells)):
            yield f"{path}, sheet '{sheet.title}', row {number}", cells

"""Excel workbooks."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

from summkit.documents.opening import damaged
from summkit.documents.package import open_package
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.headers import HEADER_WITHIN, header_above, header_rank, is_title
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.locks import Lock

_filtering = Lock()
"""All threads share the filters of warnings."""


def spreadsheet_records(path: Path, fields: Fields, encoding: str) -> Records:
    """The first sheet that has the wanted columns, with its cells as a CSV file of it would have them."""
    import openpyxl

    try:
        with _filtering, warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # They concern styles and drawings.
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
        rows = _rows(sheet)
        if head := list(islice(rows, HEADER_WITHIN)):
            head = head[1:] if is_title([cells for _, cells in head], fields) else head
            first = [cells for _, cells in head]
            top = first.index(max(first, key=lambda cells: header_rank(cells, fields)))
            top = top if (above := header_above(first, top, fields)) is None else above
            wanted, _, several, _ = header_rank(first[top], fields)
            # A sheet of notes may have a cell that says "Summary", but it has no other columns.
            found.append(((wanted, several), sheet.title, chain(head[top:], rows)))
    if not found:
        return
    best, title, rows = max(found, key=lambda each: each[0])
    number, names = next(rows)
    header = [name.strip() for name in names]
    fields.match(header, f"{path}, sheet '{title}', row {number}")
    if others := [repr(name) for rank, name, _ in found if rank == best and name != title]:
        console.warn(f"{path}: only the sheet '{title}' is read. Save {', '.join(others)} apart to read them too.")
    for number, cells in rows:
        if [cell.strip() for cell in cells] != header:
            yield (
                f"{path}, sheet '{title}', row {number}",
                dict(zip(header, chain(cells, [""] * len(header)), strict=False)),
            )


def _rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Those that aren't empty, with their numbers."""
    sheet.reset_dimensions()  # Some programs state a wrong size, past which nothing would be read.
    for number, values in enumerate(sheet.iter_rows(values_only=True), start=1):
        cells = list(map(_text, values))
        if any(cell.strip() for cell in cells):
            yield number, cells


def _text(value: Any) -> str:
    from openpyxl.utils.escape import unescape

    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else unescape(str(value))

"""Reading Excel workbooks."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple

from summkit.documents.opening import damaged
from summkit.documents.package import open_package
from summkit.documents.tables.fields import Fields, Records
from summkit.documents.tables.grid import Formatted, Grid
from summkit.documents.tables.headers import HEADER_WITHIN, find_header, header_rank
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.locks import Lock

_filtering = Lock()  # All threads share the filters of warnings.


class _Table(NamedTuple):
    rank: tuple[bool, int, bool]
    sheet: Any
    where: str
    header: list[str]
    rows: Iterator[tuple[str, list[str]]]


def spreadsheet_records(path: Path, fields: Fields, encoding: str) -> Records:
    """Read the first sheet that has the wanted columns, with its cells as a CSV file of it would have them."""
    with _opened(path) as workbook:
        if not (found := _tables(path, workbook, fields)):
            return
        best, *others = found
        if names := [repr(each.sheet.title) for each in others if each.rank == best.rank]:
            advice = f"Save {', '.join(names)} apart to read them too."
            console.warn(f"{path}: only the sheet '{best.sheet.title}' is read. {advice}")
        for where, cells in best.rows:
            if [cell.strip() for cell in cells] != best.header:
                yield where, dict(zip(best.header, chain(cells, repeat("")), strict=False))


def spreadsheet_grid(path: Path, fields: Fields, encoding: str) -> Grid | None:
    """Read every row of the same sheet, with its numbers and dates as such."""
    from openpyxl.utils.escape import unescape

    def kept(cell: Any) -> Any:
        if isinstance(cell.value, str):
            return unescape(cell.value)
        return None if cell.value is None else Formatted(cell.value, cell.number_format)

    with _opened(path) as workbook:
        if not (found := _tables(path, workbook, fields)):
            return None
        sheet, rows = found[0].sheet, {}
        if len(found) > 1:
            console.warn(f"Of the sheets of {path}, only '{sheet.title}' is copied.")
        for number, cells in enumerate(sheet.iter_rows(), start=1):
            row = rows[_place(path, sheet, number)] = list(map(kept, cells))
            while row and row[-1] is None:  # Cells that have only a style.
                row.pop()
        return Grid(rows, found[0].where, sheet=sheet.title)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import openpyxl

    try:
        with _filtering, warnings.catch_warnings(action="ignore", category=UserWarning):  # They concern styles.
            workbook = openpyxl.load_workbook(open_package(path, is_document=False), read_only=True, data_only=True)
        with closing(workbook):
            yield workbook
    except SummkitError:
        raise
    except Exception as error:  # The ZIP and XML parsers share no base class.
        raise damaged(path, error) from error


def _tables(path: Path, workbook: Any, fields: Fields) -> list[_Table]:
    """Return the visible sheets that aren't empty. The first is the best, and is checked to have the columns."""
    found = []
    for sheet in (each for each in workbook.worksheets if each.sheet_state == "visible"):
        rows = _rows(path, sheet)
        if head := list(islice(rows, HEADER_WITHIN)):
            stripped = [[cell.strip() for cell in cells] for _, cells in head]
            top, _ = find_header({"": stripped}, fields, "")
            is_usual = header_rank(stripped[top], fields)[0] == len(fields.required)
            wanted, _, several, _ = header_rank(stripped[top], fields.suited_to(stripped[top]))
            # A sheet of notes may have a cell that says "Summary", but it has no other columns.
            rank = is_usual, wanted, several
            found.append(_Table(rank, sheet, head[top][0], stripped[top], chain(head[top + 1 :], rows)))
    found.sort(key=lambda each: each.rank, reverse=True)
    if found:
        fields.match(found[0].header, found[0].where)
    return found


def _place(path: Path, sheet: Any, number: int) -> str:
    return f"{path}, sheet '{sheet.title}', row {number}"


def _rows(path: Path, sheet: Any) -> Iterator[tuple[str, list[str]]]:
    """Yield the place and the cells of each row that isn't empty."""
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # Some programs state a wrong size, past which nothing would be read.
    for number, row in enumerate(sheet.iter_rows(values_only=True), start=1):
        values = (int(value) if isinstance(value, float) and value.is_integer() else value for value in row)
        cells = ["" if value is None else unescape(str(value)) for value in values]
        if any(map(str.strip, cells)):
            yield _place(path, sheet, number), cells

"""Writing a table as CSV, TSV or XLSX, so that a spreadsheet program shows what its cells hold."""

import csv
import io
import json
import math
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from summkit.documents.tables.grid import Formatted, Grid
from summkit.runtime.errors import SummkitError

WRITTEN_SUFFIXES = (".csv", ".tsv", ".xlsx")
_MOST_ROWS, _MOST_COLUMNS, _MOST_CHARACTERS, _MOST_DIGITS = 1_048_576, 16_384, 32_767, 15
# What XML can't hold, and the underscore of a text that reads like the workbook's escape for that.
_TO_ESCAPE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def guarded(text: str) -> str:
    """Put an apostrophe before a text that a spreadsheet program would run as a formula if it came from CSV."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def delimited_bytes(grid: Grid, separator: str) -> bytes:
    """Return UTF-8 with a byte-order mark, without which Excel garbles all but ASCII."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(map(_as_text, row) for row in grid.rows.values())
    return text.getvalue().encode("utf-8-sig", "backslashreplace")


def check_fits_workbook(grid: Grid, more_columns: int = 0) -> None:
    """Refuse a table that a workbook would cut."""
    fix = "End the output's name in .csv instead."
    if len(grid.rows) > _MOST_ROWS or max(map(len, grid.rows.values())) + more_columns > _MOST_COLUMNS:
        raise SummkitError(f"A workbook holds at most {_MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns. {fix}")
    for place, row in grid.rows.items():
        for number, cell in enumerate(row, start=1):
            if (size := len(_escaped(_as_text(cell)).encode("utf-16-le")) // 2) > _MOST_CHARACTERS:
                limit = f"a workbook's cell holds at most {_MOST_CHARACTERS:,}"
                raise SummkitError(f"{place}: column {number} takes {size:,} characters, and {limit}. {fix}")


def workbook_bytes(grid: Grid) -> bytes:
    """Return a workbook of one sheet, in which no text is a formula."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def cell_of(given: Any) -> Any:
        value = given.value if isinstance(given, Formatted) else given
        if value is None or value == "":
            return None
        if _is_number(value) or (isinstance(given, Formatted) and type(value) is int):
            cell = WriteOnlyCell(sheet, str(value))  # openpyxl would round a number to 16 digits.
            cell.data_type = "n"
        elif isinstance(value, bool | date | time | timedelta) and not getattr(value, "tzinfo", None):
            cell = WriteOnlyCell(sheet, value)
        else:
            cell = WriteOnlyCell(sheet, _escaped(_as_text(value)))
            cell.data_type = "s"
        if isinstance(given, Formatted):
            cell.number_format = given.pattern
        return cell

    check_fits_workbook(grid)
    workbook, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = workbook.create_sheet(grid.sheet)
    for number in range(1, (last := len(grid.rows[grid.header])) + 1):  # In too narrow a column, a date shows as ###.
        sheet.column_dimensions[get_column_letter(number)].width = 80 if number == last else 20
    for row in grid.rows.values():
        sheet.append(list(map(cell_of, row)))
    workbook.save(content)
    return content.getvalue()


def _is_number(value: Any) -> bool:
    """Tell whether a workbook can hold it as a number. It would round a long id."""
    if type(value) in (int, Decimal):
        return len(Decimal(value).as_tuple().digits) <= _MOST_DIGITS
    return isinstance(value, float) and math.isfinite(value)


def _as_text(cell: Any) -> str:
    if isinstance(cell, Formatted):
        value, pattern = cell
        if isinstance(value, datetime) and value.time() == time() and "h" not in pattern.lower():
            return value.date().isoformat()
        return str(value).zfill(len(pattern) if type(value) is int and set(pattern) == {"0"} else 0)
    if isinstance(cell, dict | list):
        return json.dumps(cell, ensure_ascii=False, default=str)
    return "" if cell is None else str(cell)


def _escaped(text: str) -> str:
    import openpyxl

    text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    return text if openpyxl.LXML else text.replace("\r", "_x000D_")  # Only lxml writes it so that XML keeps it.

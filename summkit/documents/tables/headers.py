"""Finding the header among a table's first rows, below any title and above any cell that reads like a name."""

import re
from collections.abc import Sequence

from summkit.documents.tables.fields import Fields

HEADER_WITHIN = 30
"""How many of a table's first rows may be its header."""

_NUMBER_OR_SENTENCE = re.compile(r"^[\d\s.,:/-]+$|\w[.!。]$(?<!\b\w\w\.)|^.{80}|\n")


def header_rank(row: Sequence[str], fields: Fields) -> tuple[int, bool, bool, bool]:
    """Rate a row as the header. Of rows with the same rank, the first is taken.

    The rank has the required columns that the row names, whether it also names an id, and whether it has several
    cells, or any.
    """
    names = [cell.strip() for cell in row if cell.strip()]
    found = sum(bool(fields.candidates(role, names)) for role in fields.required)
    has_id = bool(found and fields.candidates("id", names))
    return found, has_id, len(names) > 1 and (not found or _are_names(names)), bool(names)


def is_title(rows: Sequence[Sequence[str]], fields: Fields) -> bool:
    """Tell whether the first row is one cell, such as "Report", over a table of several named columns."""
    below = [row for row in rows[1:] if _width(row)]
    if _width(rows[0]) != 1 or not below or _width(below[0]) < 2 or not _are_names(below[0]):
        return False
    return not _is_surely_header(rows[0], fields) and 2 * sum(_width(row) > 1 for row in below) > len(below)


def header_above(rows: Sequence[Sequence[str]], best: int, fields: Fields) -> int | None:
    """Return the real header's place, if the row `best` is data that ranks first only by a cell such as "report".

    Where a row above could be a title or the header, it is the header, and an error then lists its columns.
    """
    row, names = rows[best], [cell.strip() for cell in rows[best]]
    found, has_id, *_ = header_rank(row, fields)
    rivals = [place for place in range(best) if _width(rows[place]) >= max(_width(row), 1)]
    if not rivals or _is_surely_header(row, fields):
        return None
    if not _are_names(row):
        return rivals[0]
    columns = [names.index(name) for role in fields.required for name in fields.candidates(role, names)]
    below = [cells[column] for cells in rows[best + 1 :] for column in columns if column < len(cells)]
    stands_over_texts = 2 * sum(len(cell.split()) > 2 or not _are_names([cell]) for cell in below) > len(below)
    if has_id or found > 1 or (stands_over_texts and (_width(row) > 1 or len(rivals) == 1)):
        return None
    return next((place for place in rivals if _are_names(rows[place])), None)


def _is_surely_header(row: Sequence[str], fields: Fields) -> bool:
    """It has a column that the user named, or is just "text"."""
    names = [cell.strip() for cell in row]
    named = any(getattr(fields, role) and fields.candidates(role, names) for role in fields.required)
    return named or (_width(row) == 1 and names[0].casefold() in ("document", "text", "summary"))


def _are_names(cells: Sequence[str]) -> bool:
    return not any(_NUMBER_OR_SENTENCE.search(cell.strip()) for cell in cells)


def _width(cells: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(cells, start=1) if cell.strip()), default=0)

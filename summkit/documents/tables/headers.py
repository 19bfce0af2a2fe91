"""Finding the header among a table's first rows, below any title and above any cell that reads like a name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from summkit.documents.tables.fields import Fields

HEADER_WITHIN = 30
"""How many of a table's first rows may be its header."""

_NUMBER_OR_SENTENCE = re.compile(r"^[\d\s.,:/-]+$|\w[.!。]$(?<!\b\w\w\.)|^.{80}|\n")


def find_header(tables: Mapping[str, list[list[str]]], fields: Fields, usual: str) -> tuple[int, str]:
    """Return the row and the separator that give the most of the wanted columns, the earliest among equals.

    `tables` has the first rows, stripped, as each possible separator divides them. The `usual` one wins a tie.
    The columns' names decide, because `csv.Sniffer` is misled by the commas and quotation marks of prose.
    """
    top, separator = _best_header(tables, fields, usual)
    suited = fields.suited_to(tables[separator][top])
    return _best_header(tables, replace(fields, loose=fields.roles), usual) if suited.loose else (top, separator)


def _best_header(tables: Mapping[str, list[list[str]]], fields: Fields, usual: str) -> tuple[int, str]:
    if not any(any(rows[0][1:]) for rows in tables.values()):
        likely = [tables[usual]] if usual == "\t" else tables.values()  # In TSV, commas are part of the text.
        if any(_is_title(rows, fields) for rows in likely):
            tables = {each: [[], *rows[1:]] for each, rows in tables.items()}
    _, best, _, _, separator = max(
        (header_rank(row, fields), -index, len(row), each == usual, each)
        for each, rows in tables.items()
        for index, row in enumerate(rows)
    )
    for each, rows in tables.items():
        above = _header_above(rows, -best, fields)
        if above is not None and (each == separator or len(rows[above]) == len(rows[-best]) > 1):
            return above, max(tables, key=lambda other: (len(tables[other][above]), other == usual))
    return -best, separator


def header_rank(row: Sequence[str], fields: Fields) -> tuple[int, bool, bool, bool]:
    """Rate a row as the header: by the required columns that it names, an id, having several cells, and having any."""
    names = list(filter(None, row))
    found = sum(bool(fields.candidates(role, names)) for role in fields.required)
    has_id = bool(found and fields.candidates("id", names))
    return found, has_id, len(names) > 1 and (not found or _are_names(names)), bool(names)


def _is_title(rows: Sequence[Sequence[str]], fields: Fields) -> bool:
    """Tell whether the first row is one cell, such as "Report", over a table of several named columns."""
    below = list(filter(any, rows[1:]))
    if _width(rows[0]) != 1 or not below or _width(below[0]) < 2 or not _are_names(below[0]):
        return False
    return not _is_surely_header(rows[0], fields) and 2 * sum(_width(row) > 1 for row in below) > len(below)


def _header_above(rows: Sequence[Sequence[str]], best: int, fields: Fields) -> int | None:
    """Return the real header's place, if the row `best` is data that ranks first only by a cell such as "report".

    Where a row above could be a title or the header, it is the header, and an error then lists its columns.
    """
    row = rows[best]
    rivals = [place for place in range(best) if _width(rows[place]) >= max(_width(row), 1)]
    if not rivals or _is_surely_header(row, fields):
        return None
    if not _are_names(row):
        return rivals[0]
    found, has_id, *_ = header_rank(row, fields)
    columns = [row.index(name) for role in fields.required for name in fields.candidates(role, row)]
    below = [cells[column] for cells in rows[best + 1 :] for column in columns if column < len(cells)]
    stands_over_texts = 2 * sum(len(cell.split()) > 2 or not _are_names([cell]) for cell in below) > len(below)
    if has_id or found > 1 or (stands_over_texts and (_width(row) > 1 or len(rivals) == 1)):
        return None
    return next((place for place in rivals if _are_names(rows[place])), None)


def _is_surely_header(row: Sequence[str], fields: Fields) -> bool:
    """Tell whether the row has a column that the user named, or is just "text"."""
    named = any(getattr(fields, role) and fields.candidates(role, row) for role in fields.required)
    return named or (_width(row) == 1 and row[0].casefold() in ("document", "text", "summary"))


def _are_names(cells: Sequence[str]) -> bool:
    return not any(map(_NUMBER_OR_SENTENCE.search, cells))


def _width(cells: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(cells, start=1) if cell), default=0)

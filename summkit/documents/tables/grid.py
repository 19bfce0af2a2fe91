"""A whole table with its cells as they are, for writing it out again."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Formatted(NamedTuple):
    """A workbook's number or date, with the pattern by which it is shown, such as "0.00%"."""

    value: Any
    pattern: str


@dataclass
class Grid:
    """Every row of a table, even a title or an empty one, under the place that its record has in messages."""

    rows: dict[str, list[Any]]
    header: str
    """The place of the row of names."""
    separator: str = ","
    sheet: str | None = None

    def add_column(self, name: str, cells: dict[str, str]) -> None:
        """Add a column to the right of all the others. `cells` are keyed by place, and a row without one is blank."""
        places = list(self.rows)
        table = {
            place: self.rows[place]
            for place in places[places.index(self.header) :]
            if self.rows[place] or place in cells
        }
        width = max(map(len, table.values()))
        for place, row in table.items():
            row += [*[None] * (width - len(row)), name if place == self.header else cells.get(place)]

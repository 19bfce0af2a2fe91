"""A table of results, for a terminal or a notebook."""

import io
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from summkit.runtime import notebook
from summkit.runtime.console import printable

_WIDTH = 200


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many columns, from the left, are not figures."""

    def print(self) -> None:
        self._draw(width=None if sys.stdout.isatty() else _WIDTH)

    def text(self) -> str:
        self._draw(file=(file := io.StringIO()), width=_WIDTH, force_terminal=False)
        return file.getvalue()

    def html(self) -> str:
        def row(name: str, cells: Sequence[str]) -> str:
            styles = (f"text-align: {self._side(column)}" for column in range(len(cells)))
            pairs = zip(cells, styles, strict=True)
            return f"<tr>{''.join(notebook.tag(name, printable(cell), style=style) for cell, style in pairs)}</tr>"

        body = "".join(row("td", cells) for cells in self.rows)
        table = f"<table><thead>{row('th', self.header)}</thead><tbody>{body}</tbody></table>"
        return f"<p>{notebook.tag('b', printable(self.title))}</p>{table}"

    def _side(self, column: int) -> Any:
        return "left" if column < self.labels else "right"

    def _draw(self, **where: Any) -> None:
        from rich import box, console, table

        drawn = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for column, name in enumerate(self.header):
            drawn.add_column(printable(name), justify=self._side(column), overflow="fold")
        for row in self.rows:
            drawn.add_row(*map(printable, row))
        output = console.Console(markup=False, highlight=False, emoji=False, force_jupyter=False, **where)
        output.print(printable(self.title), style="bold", soft_wrap=True)
        output.print(drawn)

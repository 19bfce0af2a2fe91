"""A table of results, for a terminal or a notebook."""

import io
import sys
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from summkit.runtime import notebook
from summkit.runtime.console import printable

_WIDTH = 1000  # Outside a terminal, a row stays on one line.


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many columns, from the left, are not figures."""
    bold: Collection[tuple[int, int]] = ()
    """The cells to stress, by row and column."""
    breaks: Collection[int] = ()
    """The rows that start a new group."""
    note: str = ""
    """What the marks after the figures mean. Such figures start in line, since their ends differ."""

    def print(self) -> None:
        self._draw(width=None if sys.stdout.isatty() else _WIDTH)

    def text(self) -> str:
        self._draw(file=(file := io.StringIO()), width=_WIDTH, force_terminal=False)
        return file.getvalue()

    def html(self) -> str:
        def cell(name: str, row: int, column: int, text: str) -> str:
            style = f"text-align: {self.side(column)}{'; font-weight: bold' * ((row, column) in self.bold)}"
            return notebook.tag(name, printable(text), style=style)

        def line(name: str, row: int, cells: Sequence[str]) -> str:
            return f"<tr>{''.join(cell(name, row, *each) for each in enumerate(cells))}</tr>"

        body = "".join(line("td", *each) for each in enumerate(self.rows))
        table = f"<table><thead>{line('th', -1, self.header)}</thead><tbody>{body}</tbody></table>"
        note = notebook.tag("p", printable(self.note)) if self.note else ""
        return f"<p>{notebook.tag('b', printable(self.title))}</p>{table}{note}"

    def side(self, column: int) -> Any:
        return "left" if column < self.labels or self.note else "right"

    def _draw(self, **where: Any) -> None:
        from rich import box, console, table, text

        output = console.Console(markup=False, highlight=False, emoji=False, force_jupyter=False, **where)
        starred = set() if output.color_system else {column for _, column in self.bold}

        def cell(row: int, column: int, content: str) -> text.Text:
            is_bold = (row, column) in self.bold
            if column in starred:  # A file or a pipe has no bold type, so it is written as in Markdown.
                content = f"**{content.lstrip()}**".rjust(len(content) + 4) if is_bold else f"  {content}"
            return text.Text(printable(content), style="bold" * is_bold)

        drawn = table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for column, name in enumerate(self.header):
            drawn.add_column(cell(-1, column, name), justify=self.side(column), overflow="fold")
        for row, cells in enumerate(self.rows):
            drawn.add_row(*(cell(row, *each) for each in enumerate(cells)), end_section=row + 1 in self.breaks)
        output.print(printable(self.title), style="bold", soft_wrap=True)
        output.print(drawn)
        if self.note:
            output.print(f"\n{printable(self.note)}", soft_wrap=True)

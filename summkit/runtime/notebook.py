"""Showing things in Jupyter, with no widgets to install. Whatever is put into markup here is escaped."""

import sys
import threading
import time
from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from itertools import count
from typing import Any

_SECONDS_A_FRAME = 0.5


def shell() -> Any:
    """The notebook's, or None. IPython in a terminal has no kernel."""
    found = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return found if hasattr(found, "kernel") else None


def tag(name: str, text: str, **attributes: object) -> str:
    listed = "".join(f' {key}="{escape(str(value))}"' for key, value in attributes.items())
    return f"<{name}{listed}>{escape(text)}</{name}>"


def aside(text: str) -> str:
    return tag("small", text, dir="auto", style="opacity: 0.7")


def block(markup: Iterable[str]) -> str:
    """The classes keep MathJax from taking what stands between two dollar signs for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(markup)}</div>'


@dataclass
class _Bar:
    label: str
    total: int | None
    completed: int
    status: str

    def markup(self) -> str:
        known = {"value": self.completed, "max": self.total} if self.total else {}
        done = f"{self.completed:,}" + (f" of {self.total:,}" if self.total else "")
        return f"<div>{tag('span', self.label)} {tag('progress', '', **known)} {aside(f'{done} {self.status}')}</div>"


class Bars:
    """The part of rich's `Progress` that the console uses. A cell has one output for all of its bars."""

    def __init__(self) -> None:
        self.tasks: dict[int, _Bar] = {}
        self._numbers = count()
        self._lock = threading.Lock()
        self._drawn = 0.0
        self._cell: int | None = None
        self._output: Any = None

    def add_task(self, label: str, total: int | None, completed: int, status: str) -> int:
        number = next(self._numbers)
        self.tasks[number] = _Bar(label, total, completed, status)
        return number

    def update(self, task: int, advance: int, status: str | None = None) -> None:
        bar = self.tasks[task]
        bar.completed, bar.status = bar.completed + advance, bar.status if status is None else status
        if time.monotonic() - self._drawn >= _SECONDS_A_FRAME:
            self._draw()

    def remove_task(self, task: int) -> None:
        del self.tasks[task]

    def start(self) -> None:
        self._draw()

    def stop(self) -> None:
        self._draw()

    def _draw(self) -> None:
        with self._lock:
            self._drawn = time.monotonic()
            shown = {"text/html": block(bar.markup() for bar in list(self.tasks.values())), "text/plain": ""}
            if self._cell == shell().execution_count:
                self._output.update(shown, raw=True)
            else:
                self._cell = shell().execution_count
                self._output = sys.modules["IPython"].display.display(shown, raw=True, display_id=True)

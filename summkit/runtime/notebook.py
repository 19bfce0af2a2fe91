"""Showing things in Jupyter, with no widgets to install. Whatever is put into markup here is escaped."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from html import escape
from typing import Any

_SECONDS_A_FRAME = 0.5
_bars: dict[object, str] = {}
_drawing = threading.Lock()


def shell() -> Any:
    """Return the notebook's shell, or None outside a notebook. IPython in a terminal has no kernel."""
    found = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return found if hasattr(found, "kernel") else None


def tag(name: str, text: str, **attributes: object) -> str:
    listed = "".join(f' {key}="{escape(str(value))}"' for key, value in attributes.items())
    return f"<{name}{listed}>{escape(text)}</{name}>"


def aside(text: str) -> str:
    return tag("small", text, dir="auto", style="opacity: 0.7")


def block(markup: Iterable[str]) -> str:
    """Join markup in a block where MathJax won't take the text between two dollar signs for a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(markup)}</div>'


@contextmanager
def progress(label: str, total: int | None, done: int) -> Iterator[Callable[..., None]]:
    """Show a bar as `console.progress` does. A cell has one output for all of its bars."""
    key, last_status, next_frame = object(), "", 0.0

    def advance(count: int = 1, status: str | None = None) -> None:
        nonlocal done, last_status, next_frame
        done, last_status = done + count, last_status if status is None else status
        if time.monotonic() >= next_frame:
            next_frame = time.monotonic() + _SECONDS_A_FRAME
            bar = tag("progress", "", value=done, max=total) if total else tag("progress", "")
            counted = f"{done:,} of {total:,}" if total else f"{done:,}"
            _bars[key] = f"<div>{tag('span', label)} {bar} {aside(f'{counted} {last_status}')}</div>"
            _draw_bars()

    advance(0)
    try:
        yield advance
    finally:
        del _bars[key]
        _draw_bars()


def _draw_bars() -> None:
    with _drawing:
        _output(shell().execution_count).update({"text/html": block(list(_bars.values())), "text/plain": ""}, raw=True)


@lru_cache(maxsize=1)
def _output(cell: int) -> Any:
    return sys.modules["IPython"].display.display({"text/html": block([])}, raw=True, display_id=True)

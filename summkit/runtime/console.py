"""Terminal output: results on standard output, everything else on standard error."""

import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache, partial
from time import monotonic
from typing import Any

from rich.console import Console

from summkit.runtime import notebook

LINE_SECONDS = 30
"""The time between two lines of progress, where there is no terminal to draw a bar on."""

# Control characters other than tab and newline, which a terminal would obey instead of showing.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")

_new_stderr = partial(
    Console, stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True, force_jupyter=False
)
_stderr = _new_stderr()
_bars_lock = threading.Lock()
_forked = False
_tasks: list["_Task"] = []
_collected = ContextVar[list[str] | None]("collected", default=None)


def leave_bars_to_parent() -> None:
    """Draw no progress bars in this forked process, where the thread that drew them may have left a lock held."""
    global _stderr, _bars_lock, _forked
    _stderr, _bars_lock, _forked = _new_stderr(force_terminal=False), threading.Lock(), True
    _terminal_bars.cache_clear()
    _tasks.clear()


def printable(text: str) -> str:
    """Spell out control characters, so that a document can't drive the terminal."""
    return _CONTROLS.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def percentage(share: float) -> str:
    """Format a share that is above zero, so that it never reads as 0%."""
    return f"{share:.0%}" if share >= 0.01 else "under 1%"


def duration(seconds: float) -> str:
    """Format an estimated time, roughly and in one unit."""
    for unit, length in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"about {seconds / length:,.0f} {unit}"
    return "a minute or two"


def size(count: float) -> str:
    """Format a number of bytes."""
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{max(count / 1e6, 1):.0f} MB"


def note(message: str) -> None:
    if _in_notebook():  # It shows standard error in the colour of an alarm.
        print(printable(message))
    else:
        _stderr.print(printable(message))


def warn(message: str) -> None:
    if (collected := _collected.get()) is not None:
        collected.append(message)
    else:
        _stderr.print(printable(f"Warning: {message}"), style="yellow")


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """Collect the block's warnings in a list instead of printing them."""
    warnings: list[str] = []
    token = _collected.set(warnings)
    try:
        yield warnings
    finally:
        _collected.reset(token)


def error(message: str) -> None:
    _stderr.print(printable(f"Error: {message}"), style="red")


@contextmanager
def progress(label: str, total: int | None = None, done: int = 0) -> Iterator[Callable[..., None]]:
    """Show a bar while the block runs, or lines in a log. The block gets `advance(count=1, status=None)`."""
    with (notebook.progress if _in_notebook() else _terminal_progress)(printable(label), total, done) as draw:
        _tasks.append(task := _Task(label, total, done, draw))
        try:
            yield task.advance
        finally:
            _tasks.remove(task)


def advance_early(count: int) -> None:
    """Count finished items on the newest bar, whose owner will count them only once it has a whole batch."""
    for task in _tasks[-1:]:
        task.early += min(count, task.total - task.shown) if task.total else count
        task.advance(0)


class _Task:
    """Moves a bar, and where no terminal shows it, prints a line at a steady interval."""

    def __init__(self, label: str, total: int | None, done: int, draw: Callable[..., None]) -> None:
        self.label, self.total, self.draw = label, total, draw
        self.first = self.done = self.shown = done
        self.early, self.status = 0, ""
        self.began = self.printed = monotonic()

    def advance(self, count: int = 1, status: str | None = None) -> None:
        self.done, self.early = self.done + count, max(self.early - count, 0)
        self.status = self.status if status is None else status
        before, self.shown = self.shown, self.done + self.early
        self.draw(self.shown - before, status)
        if (now := monotonic()) - self.printed >= LINE_SECONDS:
            self.printed = now
            if not _forked and (_in_notebook() or not _stderr.is_interactive):
                note(self._line(now - self.began))

    def _line(self, seconds: float) -> str:
        parts = [f"{self.label} {self.shown:,}" + (f"/{self.total:,}" if self.total else ""), self.status]
        if self.total and self.first < self.shown < self.total:
            parts.append(f"{duration(seconds * (self.total - self.shown) / (self.shown - self.first))} left")
        return "  ".join(filter(None, parts))


def _in_notebook() -> bool:
    return not _forked and notebook.shell() is not None


@contextmanager
def _terminal_progress(label: str, total: int | None, done: int) -> Iterator[Callable[..., None]]:
    bars = _terminal_bars(_stderr.is_terminal)
    with _bars_lock:
        task = bars.add_task(label, total=total, completed=done, status="")
        bars.start()

    def advance(count: int = 1, status: str | None = None) -> None:
        bars.update(task, advance=count, **({} if status is None else {"status": status}))

    try:
        yield advance
    finally:
        with _bars_lock:
            bars.remove_task(task)
            if not bars.tasks:
                bars.stop()


@cache
def _terminal_bars(shown: bool) -> Any:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    return Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[status]}", markup=False),
        console=_stderr,
        transient=True,
        refresh_per_second=2,
        redirect_stdout=False,
        disable=not shown,
    )

"""Calling a parser in another process, where it can be stopped, and where its crash is only an error.

The process starts at the first call and stays for the next. Threads take turns at it.
"""

import atexit
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from contextvars import copy_context
from functools import partial
from typing import Any, TypeVar

from summkit.runtime import console
from summkit.runtime.child import Child, Crashed, report
from summkit.runtime.locks import Lock

T = TypeVar("T")

_turn = Lock()
_children: dict[int, Child] = {}
"""The key is the id of the calling process, so that a fork leaves its parent's child alone."""
_parser: ThreadPoolExecutor | None = None
"""In the child, the thread that makes the calls."""
_checks: list[Callable[[], None]] = []
_progress: list[tuple[str, int, int]] = []
"""In the child, what the parent has yet to be told."""


def isolated(function: Callable[..., T], *arguments: Any) -> T:
    """Call a function that the other process can import. Its progress, warnings and exception arrive here."""
    if _parser:
        return function(*arguments)
    with _turn:
        if os.getpid() not in _children or _children[os.getpid()].poll() is not None:
            stop()
            _children[os.getpid()] = Child(cwd=os.path.sep)  # Windows can't delete the folder that a process is in.
        is_last = True
        try:
            with _bar() as show:
                call = partial(function, *arguments)
                result, warnings, is_last = _children[os.getpid()].call(_answer, call, listener=show)
        except Crashed:
            raise Crashed("its reader crashed, or ran out of memory") from None
        finally:
            if is_last:
                stop()
    for warning in warnings:
        console.warn(warning)
    if isinstance(result, Exception):
        raise result
    return result


@contextmanager
def watched(check: Callable[[], None]) -> Iterator[None]:
    """In an isolated call, run `check` again and again beside the block. What it raises ends the call."""
    _checks.append(check)
    try:
        yield
    finally:
        _checks.remove(check)


def show_progress(label: str, done: int, total: int) -> None:
    """In an isolated call, show a bar to the caller's user. It stays until the call ends."""
    if _parser:
        _progress.append((label, done, total))


@contextmanager
def _bar() -> Iterator[Callable[[str, int, int], None]]:
    """Draw the child's progress. Only this process knows of the other bars, or of a notebook."""
    advance, shown = None, 0

    def show(label: str, done: int, total: int) -> None:
        nonlocal advance, shown
        advance = advance or stack.enter_context(console.progress(label, total))
        advance(done - shown)
        shown = done

    with ExitStack() as stack:
        yield show


def memory() -> int:
    """Return the bytes that this process holds."""
    import psutil

    return psutil.Process().memory_info().rss


@atexit.register
def stop() -> None:
    """End the other process. The next call starts a new one."""
    if child := _children.pop(os.getpid(), None):
        child.stop()


def _answer(call: Callable[[], Any]) -> tuple[Any, list[str], bool]:
    """Return the call's result or exception, its warnings, and whether this process must be ended.

    A parser in C lets the checks run beside it, but can't be interrupted. An idle process may keep 300 MB.
    """
    global _parser
    if not _parser:
        _parser = ThreadPoolExecutor(1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # What a parser prints may quote the document.
    _progress.clear()
    with console.collected_warnings() as warnings:
        running = _parser.submit(copy_context().run, call)
    while wait([running], timeout=0.01).not_done:
        while _progress:
            report(*_progress.pop(0))
        try:
            for check in _checks[:]:
                check()
        except Exception as error:
            return error, [], True
    # A parser's `sys.exit` is no result. Raised here, it ends the process as a crash would.
    raised = running.exception()
    return raised if isinstance(raised, Exception) else running.result(), warnings, memory() > 300e6

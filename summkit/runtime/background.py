"""Work that goes on while its caller does something else."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def in_background(call: Callable[[], R]) -> Future[R]:
    """Make the call in a thread that, unlike an executor's, can't keep the program from ending."""
    future = Future[R]()

    def run() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def submitted(submit: Callable[[T], Future[R]], items: Iterable[T], limit: int) -> Iterator[Future[R]]:
    """Submit the items and yield their futures in order, with at most `limit` of them in memory at a time."""
    waiting = deque[Future[R]]()
    try:
        for item in items:
            waiting.append(submit(item))
            if len(waiting) >= limit:
                yield waiting.popleft()
    except Exception:  # As with `map`, a fault in the input doesn't cost the results of what came before it.
        yield from waiting
        raise
    yield from waiting

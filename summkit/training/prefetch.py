"""Reading the next batch while the model works on this one."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def prefetched(read: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, one item ahead in a thread."""
    with ThreadPoolExecutor(1) as pool:
        waiting = None
        for item in items:
            ready, waiting = waiting, pool.submit(read, item)
            if ready:
                yield ready.result()
        if waiting:
            yield waiting.result()

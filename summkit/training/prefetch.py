"""Making the next batches while the model works on this one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def prefetched(read: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Map in a thread, two items ahead. It starts only after the first, whose use shows what to make ahead."""
    items = iter(items)
    yield from map(read, islice(items, 1))
    with ThreadPoolExecutor(1, thread_name_prefix="summkit") as pool:
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(pool.submit(read, item))
            if len(waiting) > 2:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

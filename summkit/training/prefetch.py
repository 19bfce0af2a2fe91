"""Making the next batches while the model works on this one."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_AHEAD = 2


def prefetched(read: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, a few items ahead in a thread. It starts only after the first, whose use shows what to make ahead."""
    items = iter(items)
    for first in items:
        yield read(first)
        break
    with ThreadPoolExecutor(1, thread_name_prefix="summkit") as pool:
        waiting: deque[Future[R]] = deque()
        for item in items:
            waiting.append(pool.submit(read, item))
            if len(waiting) > _AHEAD:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()

"""Grouping documents into batches, and making the next batch ahead of its use."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

import numpy as np

from summkit.runtime.background import submitted

T = TypeVar("T")
R = TypeVar("R")


def training_batches(sizes: np.ndarray, batch_size: int, seed: Sequence[int]) -> list[np.ndarray]:
    """Return one epoch's batches of row numbers, which depend only on the arguments.

    Rows are sorted by size within random pools, so that batches need little padding and still differ in each epoch.
    A pool has up to 32 batches, and fewer where that would leave an epoch with under 8 pools.
    """
    generator = np.random.default_rng(seed)
    order = generator.permutation(len(sizes))
    pool_size = batch_size * int(np.clip(len(sizes) // (batch_size * 8), 1, 32))
    pools = (order[start : start + pool_size] for start in range(0, len(order), pool_size))
    batches = [batch for rows in pools for batch in sorted_batches(sizes, batch_size, rows)]
    return [batches[index] for index in generator.permutation(len(batches))]


def sorted_batches(sizes: np.ndarray, batch_size: int, rows: np.ndarray) -> list[np.ndarray]:
    rows = rows[np.argsort(sizes[rows], kind="stable")]
    return [rows[start : start + batch_size] for start in range(0, len(rows), batch_size)]


def chunks(items: Iterable[T], size: Callable[[T], int], budget: int, most: int) -> Iterator[list[T]]:
    """Group consecutive items, and end a group once it has `most` of them or their sizes reach `budget`."""
    chunk: list[T] = []
    total = 0
    for item in items:
        chunk.append(item)
        total += size(item)
        if total >= budget or len(chunk) == most:
            yield chunk
            chunk, total = [], 0
    if chunk:
        yield chunk


def prefetched(read: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """Map in a thread, two items ahead. It starts only after the first, whose use shows what to make ahead."""
    items = iter(items)
    yield from map(read, islice(items, 1))
    with ThreadPoolExecutor(1, thread_name_prefix="summkit") as pool:
        yield from map(Future.result, submitted(lambda item: pool.submit(read, item), items, limit=3))

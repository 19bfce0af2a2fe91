"""Grouping documents into batches."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np

T = TypeVar("T")

_MOST_BATCHES_IN_POOL = 32
_FEWEST_POOLS = 8


def training_batches(sizes: np.ndarray, batch_size: int, seed: Sequence[int]) -> list[np.ndarray]:
    """One epoch's batches of row numbers, which depend only on the arguments.

    Rows are sorted by size within random pools: little padding, and yet new company in each epoch.
    """
    generator = np.random.default_rng(seed)
    order = generator.permutation(len(sizes))
    pool = batch_size * int(np.clip(len(sizes) // (batch_size * _FEWEST_POOLS), 1, _MOST_BATCHES_IN_POOL))
    batches = []
    for start in range(0, len(order), pool):
        rows = order[start : start + pool]
        batches += sorted_batches(sizes, batch_size, rows)
    return [batches[index] for index in generator.permutation(len(batches))]


def sorted_batches(sizes: np.ndarray, batch_size: int, rows: np.ndarray) -> list[np.ndarray]:
    rows = rows[np.argsort(sizes[rows], kind="stable")]
    return [rows[start : start + batch_size] for start in range(0, len(rows), batch_size)]


def chunks(items: Iterable[T], size: Callable[[T], int], budget: int, most: int) -> Iterator[list[T]]:
    """Consecutive items, cut once they number `most` or their sizes reach `budget`."""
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

"""Giving words, stems and terms numbers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import count
from typing import TypeVar

import numpy as np

T = TypeVar("T", bound=Hashable)


def numbered(items: Iterable[T], dtype: type[np.integer] = np.int32) -> tuple[list[T], np.ndarray]:
    """Return the distinct items in order of appearance, and every item as an index into them."""
    numbers = defaultdict[T, int](count().__next__)
    indexes = np.fromiter(map(numbers.__getitem__, items), dtype)
    return list(numbers), indexes

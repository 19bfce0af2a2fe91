"""Numbering words: by a fixed list, or in the order in which they come."""

import hashlib
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import count, repeat
from typing import TypeVar

import numpy as np

T = TypeVar("T", bound=Hashable)


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = list(words)
        self._ids = {word: index for index, word in enumerate(self.words)}

    def __len__(self) -> int:
        return len(self.words)

    def ids(self, words: Iterable[str], missing: int) -> np.ndarray:
        return np.fromiter(map(self._ids.get, words, repeat(missing)), np.int32)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256("\n".join(self.words).encode()).hexdigest()


def numbered(items: Iterable[T], dtype: type[np.integer] = np.int32) -> tuple[list[T], np.ndarray]:
    """Return the distinct items in order of appearance, and every item as an index into them."""
    numbers = defaultdict[T, int](count().__next__)
    indexes = np.fromiter(map(numbers.__getitem__, items), dtype)
    return list(numbers), indexes

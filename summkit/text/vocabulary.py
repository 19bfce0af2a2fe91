"""A fixed list of words, numbered."""

import hashlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import repeat

import numpy as np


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

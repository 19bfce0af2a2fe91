"""Splitting rows that come without splits."""

import hashlib
import math
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from summkit.documents.example import Example
from summkit.runtime.errors import SummkitError

VALIDATION_SHARE = 0.1
MOST_HELD_OUT = 5000


class Holdout:
    """A seeded split by each document's hash, so that copies of a document stay on one side.

    `shares` gives the held-out splits' sizes. Each gets from 1 to `most` distinct documents.
    With `limit`, only the first rows are shared out: enough to leave training that many.
    """

    def __init__(
        self,
        rows: Callable[[], Iterator[Example]],
        shares: dict[str, float],
        seed: int,
        most: int | None = None,
        limit: int | None = None,
    ) -> None:
        first = limit and math.ceil(limit / (1 - sum(shares.values()))) + len(shares)
        self.rows = lambda: islice(rows(), first)
        self.shares = shares
        self.seed = seed
        self.most = most
        self.needs_summary = True
        self._bounds: dict[str, int] = {}

    def read(self, split: str) -> Iterator[Example]:
        self._bounds = self._bounds or self._find_bounds()
        return (example for example in self.rows() if self._split_of(example) == split)

    def _hash(self, example: Example) -> int:
        words = " ".join(example.text.split())
        return int.from_bytes(hashlib.sha256(f"{self.seed} {words}".encode()).digest()[:7])

    def _find_bounds(self) -> dict[str, int]:
        hashes = np.unique(np.fromiter(map(self._hash, filter(self._usable, self.rows())), dtype=np.int64))
        bounds, taken = {}, 0
        for split, share in self.shares.items():
            taken += max(1, min(round(share * len(hashes)), self.most or len(hashes)))
            if taken >= len(hashes):
                kind = " with a summary" if self.needs_summary else ""
                raise SummkitError(
                    f"The data has {len(hashes)} distinct document(s){kind}: too few to hold out "
                    f"a {split} split and train on the rest. Add documents, or evaluate all with --split all."
                )
            bounds[split] = int(hashes[taken])
        return bounds

    def _split_of(self, example: Example) -> str:
        if not self._usable(example):
            return "train"  # Where preparing skips and counts it.
        value = self._hash(example)
        return next((split for split, bound in self._bounds.items() if value < bound), "train")

    def _usable(self, example: Example) -> bool:
        return bool((example.references or not self.needs_summary) and example.text.strip())

"""Linear models over named figures and hashed words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

BUCKETS = 1 << 16
"""Words share this many weights by their hashes, so a model works in any language and stores none of its text."""

Hashed = tuple[np.ndarray, np.ndarray, np.ndarray | float]
"""Some rows, a bucket for each, and the value that its weight is multiplied by."""


def bucket(salt: int | np.ndarray, hashes: np.ndarray) -> np.ndarray:
    """Mix two hashes. The salt keeps a word's weight in one role apart from its weight in another."""
    return ((hashes * 0x9E3779B1 + salt) * 0x85EBCA6B >> 13) & (BUCKETS - 1)


@dataclass(frozen=True)
class Figures:
    """A table with a row for each sentence or n-gram: `dense` columns, and the entries of the hashed ones."""

    dense: np.ndarray
    rows: np.ndarray
    buckets: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, dense: np.ndarray, hashed: Sequence[Hashed]) -> "Figures":
        rows, buckets, values = zip(*hashed, strict=True)
        filled = [np.full(len(each), value, np.float32) for each, value in zip(rows, values, strict=True)]
        places = np.concatenate(rows, dtype=np.int32), np.concatenate(buckets, dtype=np.int32)
        return cls(dense, *places, np.concatenate(filled))


@dataclass(frozen=True)
class Linear:
    dense: np.ndarray
    hashed: np.ndarray
    bias: float

    def __call__(self, figures: Figures) -> np.ndarray:
        words = np.bincount(figures.rows, figures.values * self.hashed[figures.buckets], len(figures.dense))
        return figures.dense @ self.dense + words + self.bias

    def to_json(self) -> dict[str, Any]:
        used = np.flatnonzero(self.hashed)
        hashed = {"buckets": used.tolist(), "hashed": self.hashed[used].tolist()}
        return {"dense": self.dense.tolist(), "bias": self.bias} | hashed

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Linear":
        hashed = np.zeros(BUCKETS)
        hashed[stored["buckets"]] = stored["hashed"]
        return cls(np.array(stored["dense"], float), hashed, float(stored["bias"]))

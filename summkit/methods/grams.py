"""The n-grams of a document's sentences."""

from dataclasses import dataclass

import numpy as np

from summkit.data.shard import Sentences

# Three tokens then fit one integer. No document within the size limit has as many distinct words.
_TOKEN_BITS = 21


@dataclass(frozen=True)
class Grams:
    """Every occurrence of an n-gram within a sentence, grouped by n-gram, and each group in the document's order."""

    keys: np.ndarray
    counts: np.ndarray
    firsts: np.ndarray
    """These three have an entry for each distinct n-gram. `firsts` is where its group begins."""
    numbers: np.ndarray
    places: np.ndarray
    sentences: np.ndarray
    """These three have one for each occurrence: its n-gram, its first token and its sentence."""
    sizes: np.ndarray
    """Each sentence's n-grams."""

    @classmethod
    def of(cls, text: Sentences, order: int) -> "Grams":
        owners = np.repeat(np.arange(len(text.lengths)), text.lengths)
        ends = owners[order - 1 :]
        places = np.flatnonzero(owners[: len(ends)] == ends)
        keys = np.zeros(len(places), dtype=np.int64)
        for offset in range(order):
            keys = keys << _TOKEN_BITS | text.tokens[places + offset]
        grouped = np.argsort(keys, kind="stable")
        keys, places = keys[grouped], places[grouped]
        new = np.diff(keys, prepend=-1) != 0
        firsts, sizes = np.flatnonzero(new), np.maximum(text.lengths - order + 1, 0)
        counts = np.diff(firsts, append=len(keys))
        return cls(keys[firsts], counts, firsts, np.cumsum(new) - 1, places, owners[places], sizes)

    @property
    def copies(self) -> np.ndarray:
        """For each occurrence, how many of the same n-gram come before it."""
        return np.arange(len(self.numbers)) - self.firsts[self.numbers]

    def matched(self, other: "Grams") -> np.ndarray:
        """For the k-th occurrence of each n-gram, whether `other` has k of them."""
        _, ours, theirs = np.intersect1d(self.keys, other.keys, assume_unique=True, return_indices=True)
        wanted = np.zeros(len(self.keys), dtype=np.int64)
        wanted[ours] = other.counts[theirs]
        return self.copies < wanted[self.numbers]

    def shared(self) -> np.ndarray:
        """(sentences, sentences): how many distinct n-grams each two different sentences have in common."""
        repeated = (self.counts > 1)[self.numbers]
        kept, columns = np.unique(self.numbers[repeated], return_inverse=True)
        table = np.zeros((len(self.sizes), len(kept)), dtype=np.float32)
        table[self.sentences[repeated], columns] = 1
        common = table @ table.T
        np.fill_diagonal(common, 0)
        return common

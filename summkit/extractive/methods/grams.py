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
        keys, places, sentences = gram_keys(text, order)
        grouped = _stable_order(keys, order)
        keys = keys.take(grouped)
        firsts, sizes = np.flatnonzero(changes(keys)), np.maximum(text.lengths - order + 1, 0)
        counts = np.append(firsts[1:], len(keys))[: len(firsts)] - firsts
        numbers = np.repeat(np.arange(len(firsts)), counts)
        return cls(keys.take(firsts), counts, firsts, numbers, places.take(grouped), sentences.take(grouped), sizes)

    @property
    def copies(self) -> np.ndarray:
        """For each occurrence, how many of the same n-gram come before it."""
        return np.arange(len(self.numbers)) - self.firsts[self.numbers]

    def only(self, kept: np.ndarray) -> "Grams":
        """Those distinct n-grams where `kept` is true. `sizes` still counts all."""
        counts, occurrences = self.counts[kept], np.flatnonzero(kept[self.numbers])
        numbers = np.repeat(np.arange(len(counts)), counts)
        each = self.places[occurrences], self.sentences[occurrences]
        return Grams(self.keys[kept], counts, np.cumsum(counts) - counts, numbers, *each, self.sizes)

    def matched(self, other: "Grams") -> np.ndarray:
        """For the k-th occurrence of each n-gram, whether `other` has k of them."""
        if not len(other.keys):
            return np.zeros(len(self.numbers), dtype=bool)
        places = self.keys.searchsorted(other.keys)
        shared = np.append(self.keys, -1)[places] == other.keys
        wanted = np.zeros(len(self.keys), dtype=np.int64)
        wanted[places[shared]] = other.counts[shared]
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


def gram_keys(text: Sentences, order: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each occurrence, in the text's order: a number that stands for its n-gram, its first token, its sentence."""
    owners = np.repeat(np.arange(len(text.lengths)), text.lengths)
    if order == 1:
        return text.tokens.astype(np.int64), np.arange(len(owners)), owners
    ends = owners[order - 1 :]
    places = np.flatnonzero(owners[: len(ends)] == ends)
    keys = np.zeros(len(ends), dtype=np.int64)
    for offset in range(order):
        keys = keys << _TOKEN_BITS | text.tokens[offset : offset + len(ends)]
    return keys.take(places), places, owners.take(places)


def _stable_order(keys: np.ndarray, order: int) -> np.ndarray:
    """Where there is room, each key carries its own place, as NumPy's unstable sort is several times as fast."""
    spare = 63 - order * _TOKEN_BITS
    if len(keys) >> spare:
        return np.argsort(keys, kind="stable")
    return np.sort(keys << spare | np.arange(len(keys))) & (1 << spare) - 1


def changes(values: np.ndarray) -> np.ndarray:
    """True at the first, and wherever one differs from that before it."""
    new = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=new[1:])
    return new

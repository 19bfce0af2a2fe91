"""The n-grams of a document's sentences."""

from dataclasses import dataclass

import numpy as np

from summkit.data.shard import Sentences

# Three tokens then fit one integer. No document within the size limit has as many distinct words.
_TOKEN_BITS = 21


@dataclass(frozen=True)
class Grams:
    """Holds every occurrence of an n-gram within a sentence, grouped by n-gram and then in the document's order."""

    keys: np.ndarray  # For each distinct n-gram: a number that stands for it,
    counts: np.ndarray  # how often it occurs,
    firsts: np.ndarray  # and where its group begins.
    numbers: np.ndarray  # For each occurrence: its n-gram,
    places: np.ndarray  # its first token,
    sentences: np.ndarray  # and its sentence.
    sizes: np.ndarray  # For each sentence: how many n-grams it has.

    @classmethod
    def of(cls, text: Sentences, order: int) -> "Grams":
        keys, places, sentences = gram_keys(text, order)
        grouped = np.argsort(keys, kind="stable")
        keys = keys.take(grouped)
        firsts, sizes = np.flatnonzero(changes(keys)), np.maximum(text.lengths - order + 1, 0)
        counts = np.diff(firsts, append=len(keys))
        numbers = np.repeat(np.arange(len(firsts)), counts)
        return cls(keys.take(firsts), counts, firsts, numbers, places.take(grouped), sentences.take(grouped), sizes)

    @property
    def copies(self) -> np.ndarray:
        """For each occurrence, how many of the same n-gram come before it."""
        return np.arange(len(self.numbers)) - self.firsts[self.numbers]

    def only(self, kept: np.ndarray) -> "Grams":
        """Keep the distinct n-grams where `kept` is true. `sizes` still counts all."""
        counts, occurrences = self.counts[kept], np.flatnonzero(kept[self.numbers])
        numbers = np.repeat(np.arange(len(counts)), counts)
        each = self.places[occurrences], self.sentences[occurrences]
        return Grams(self.keys[kept], counts, np.cumsum(counts) - counts, numbers, *each, self.sizes)

    def matched(self, other: "Grams") -> np.ndarray:
        """Tell, for the k-th occurrence of each n-gram, whether `other` has k of them."""
        places = self.keys.searchsorted(other.keys)
        shared = np.append(self.keys, -1)[places] == other.keys
        wanted = np.zeros(len(self.keys), dtype=np.int64)
        wanted[places[shared]] = other.counts[shared]
        return self.copies < wanted[self.numbers]

    def shared(self) -> np.ndarray:
        """Count the distinct n-grams that each two different sentences have in common: (sentences, sentences)."""
        repeated = (self.counts > 1)[self.numbers]
        kept, columns = np.unique(self.numbers[repeated], return_inverse=True)
        table = np.zeros((len(self.sizes), len(kept)), dtype=np.float32)
        table[self.sentences[repeated], columns] = 1
        common = table @ table.T
        np.fill_diagonal(common, 0)
        return common


def gram_keys(text: Sentences, order: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each occurrence's key, first token and sentence, in the text's order."""
    owners = np.repeat(np.arange(len(text.lengths)), text.lengths)
    ends = owners[order - 1 :]
    places = np.flatnonzero(owners[: len(ends)] == ends)
    keys = np.zeros(len(ends), dtype=np.int64)
    for offset in range(order):
        keys = keys << _TOKEN_BITS | text.tokens[offset : offset + len(ends)]
    return keys.take(places), places, owners.take(places)


def changes(values: np.ndarray) -> np.ndarray:
    """Mark the first value, and each that differs from the one before it."""
    new = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=new[1:])
    return new

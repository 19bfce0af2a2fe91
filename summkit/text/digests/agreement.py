"""Which words and pairs of words a digest of some documents is likely to have."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from summkit.text.candidates import Candidates

# These were chosen on the validation clusters of Multi-News.
_OPENING_SENTENCES = 10
_DEPTH_DECAY = 0.5
_PRIOR_WORDS = 400
_PAIR_SHARE = 0.2
_PAIR_WORTH = 2.5
_STOP_WORTH = 0.7


@dataclass(frozen=True)
class Concepts:
    """The terms, and the pairs of neighbouring terms, that some sentences have."""

    sentences: np.ndarray
    numbers: np.ndarray
    counts: np.ndarray
    """These three have an entry for each concept of each sentence."""
    again: np.ndarray
    """If a digest's count of a concept is geometric, it has a k-th copy with the chance again^k."""
    worth: np.ndarray
    """Of all its copies together."""
    is_content_word: np.ndarray
    size: int

    @classmethod
    def of(cls, pool: Candidates, words: int) -> "Concepts":
        """Count the pool's concepts, and rate them for a digest of about that many words."""
        table = pool.term_counts
        terms, owners = table.word_terms[table.tokens], np.arange(len(table.lengths)).repeat(table.lengths)
        inside = np.flatnonzero(owners[:-1] == owners[1:])
        width = len(table.is_content)
        pairs, pair_numbers = np.unique(terms[inside] * width + terms[inside + 1], return_inverse=True)
        pair_content = table.is_content[pairs // width] | table.is_content[pairs % width]

        weights = _weights(pool)
        single = words * _rates(terms, owners, table.is_content, weights, pool)
        double = words * _PAIR_SHARE * _rates(pair_numbers, owners[inside], pair_content, weights, pool)
        rates, content = np.concatenate([single, double]), np.concatenate([table.is_content, pair_content])
        is_pair = np.arange(len(rates)) >= width
        worth = rates * np.where(content, 1, _STOP_WORTH) * np.where(is_pair, _PAIR_WORTH, 1)

        cells = np.concatenate([owners * len(rates) + terms, owners[inside] * len(rates) + width + pair_numbers])
        cells, counts = np.unique(cells, return_counts=True)
        return cls(*np.divmod(cells, len(rates)), counts, rates / (1 + rates), worth, content & ~is_pair, len(weights))

    def only(self, kept: Sequence[int]) -> "Concepts":
        """Keep those sentences, which are in order, and number them anew."""
        places = np.full(self.size, -1)
        places[list(kept)] = np.arange(len(kept))
        entries = np.flatnonzero(places[self.sentences] >= 0)
        used, numbers = np.unique(self.numbers[entries], return_inverse=True)
        each = self.again[used], self.worth[used], self.is_content_word[used]
        return Concepts(places[self.sentences[entries]], numbers, self.counts[entries], *each, len(kept))

    def gains(self, covered: np.ndarray | None = None) -> np.ndarray:
        """Return what each sentence would add to a digest that has each concept that many times."""
        left = self.worth if covered is None else self.worth * self.again**covered
        return np.bincount(self.sentences, left[self.numbers] * self._shares, self.size)

    @cached_property
    def _shares(self) -> np.ndarray:
        """For each entry, how much its copies take of what is left of the concept's worth."""
        return 1 - self.again[self.numbers] ** self.counts


def _weights(pool: Candidates) -> np.ndarray:
    """Weigh a word in each sentence. A document says the most at its start, and a long one gets little more say."""
    weights = (1 + pool.depths / _OPENING_SENTENCES) ** -_DEPTH_DECAY
    sizes = np.bincount(pool.owners, weights * pool.term_counts.lengths)
    weights /= (sizes + _PRIOR_WORDS)[pool.owners]
    return weights if pool.relevance is None else weights * pool.relevance


def _rates(
    numbers: np.ndarray, owners: np.ndarray, content: np.ndarray, weights: np.ndarray, pool: Candidates
) -> np.ndarray:
    """Estimate each concept's share of a digest. The more documents have it, the more each mention counts."""
    mentions = np.bincount(numbers, weights[owners], len(content))
    cells = np.sort(numbers * len(pool.members) + pool.owners[owners])
    documents = np.bincount(cells[np.diff(cells, prepend=-1) > 0] // len(pool.members), minlength=len(content))
    rates = mentions * documents
    # Every document has the stop words, and they must not gain by that.
    scales = np.bincount(content, mentions, 2) / np.bincount(content, rates, 2).clip(1e-30)
    return rates * scales[content.astype(int)] / (mentions.sum() or 1)

"""A document as a sparse table of sentences by terms, for the methods that need no training."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count

import numpy as np

from summkit.text import Document
from summkit.text.stop_words import STOP_WORDS
from summkit.text.tokens import lowered_words

# Cutting words short joins their forms in any language, and needs no stemmer, whose import is slow.
_TERM_LETTERS = 6


@dataclass(frozen=True)
class TermCounts:
    sentences: np.ndarray
    terms: np.ndarray
    counts: np.ndarray
    """These three have an entry for each term of each sentence, in the sentences' order."""
    lengths: np.ndarray
    """Each sentence's words."""
    is_content: np.ndarray
    """For each term: false for stop words, numbers and single letters."""

    @classmethod
    def of(cls, document: Document) -> "TermCounts":
        words = list(map(lowered_words, document.sentences))
        word_numbers: dict[str, int] = defaultdict(count().__next__)
        tokens = np.fromiter(map(word_numbers.__getitem__, chain.from_iterable(words)), dtype=np.int64)
        term_numbers: dict[str, int] = defaultdict(count().__next__)
        table = np.fromiter(map(term_numbers.__getitem__, map(_term, word_numbers)), dtype=np.int64)
        lengths, width = np.fromiter(map(len, words), dtype=np.int64), max(len(term_numbers), 1)
        cells, counts = np.unique(np.repeat(np.arange(len(words)), lengths) * width + table[tokens], return_counts=True)
        is_content = np.array([term[0] != " " for term in term_numbers], dtype=bool)
        return cls(cells // width, cells % width, counts, lengths, is_content)

    def by_sentence(self, values: np.ndarray) -> np.ndarray:
        """Sum a value of each entry."""
        return np.bincount(self.sentences, values, len(self.lengths)).astype(float, copy=False)

    def by_term(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.terms, values, len(self.is_content)).astype(float, copy=False)


@lru_cache(maxsize=100_000)
def _term(word: str) -> str:
    """One that is no content word starts with a space."""
    if word in STOP_WORDS or len(word) < 2 or word.isdigit():
        return f" {word}"
    return word.removesuffix("s")[:_TERM_LETTERS]

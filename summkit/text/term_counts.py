"""A document as a sparse table of sentences by terms, for the methods that need no training."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import TypeVar

import numpy as np

from summkit.text.languages.base import Language
from summkit.text.vocabulary import numbered

T = TypeVar("T")

_TERM_BITS = 32
_REMEMBERED = 100_000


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
    words: list[str]
    word_terms: np.ndarray
    tokens: np.ndarray
    """The distinct words, their terms, and the whole text as indexes into them."""

    @classmethod
    def of(cls, texts: Sequence[str], language: Language) -> "TermCounts":
        words = language.words_of_each(texts)
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        distinct, tokens = numbered(chain.from_iterable(words), np.int64)
        terms, table = numbered(map(_terms_of(language).__getitem__, distinct), np.int64)
        cells = np.sort(np.arange(len(words)).repeat(lengths) << _TERM_BITS | table[tokens])
        edges = np.flatnonzero(np.concatenate([[-1], cells]) != np.concatenate([cells, [-1]]))
        cells, counts = cells[edges[:-1]], edges[1:] - edges[:-1]
        is_content = np.array([term[0] != " " for term in terms], dtype=bool)
        sentences, numbers = cells >> _TERM_BITS, cells & (1 << _TERM_BITS) - 1
        return cls(sentences, numbers, counts, lengths, is_content, distinct, table, tokens)

    def terms_of(self, words: Container[str]) -> np.ndarray:
        return self.word_terms[np.fromiter(map(words.__contains__, self.words), bool, len(self.words))]

    def sentences_with(self, words: Container[str]) -> np.ndarray:
        """Return the sentences that have the term of any of those words."""
        wanted = np.zeros(len(self.is_content), dtype=bool)
        wanted[self.terms_of(words)] = True
        return np.unique(self.sentences[wanted[self.terms]])

    def by_sentence(self, values: np.ndarray) -> np.ndarray:
        """Sum a value of each entry."""
        return np.bincount(self.sentences, values, len(self.lengths)).astype(float, copy=False)

    def by_term(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.terms, values, len(self.is_content)).astype(float, copy=False)


class WordMemo(dict[str, T]):
    """Remembers a function's value for each word. Looking one up is quicker than calling a cached function."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self.function = function

    def __missing__(self, word: str) -> T:
        if len(self) > _REMEMBERED:
            self.clear()
        value = self[word] = self.function(word)
        return value


@cache
def _terms_of(language: Language) -> WordMemo[str]:
    """The term of a word which is no content word is the word after a space."""
    return WordMemo(lambda word: language.term(word) or f" {word}")


class WordIndex:
    """Built from parallel arrays that say which sentence has which word, in the order of the sentences."""

    def __init__(self, sentences: np.ndarray, words: np.ndarray, sentence_count: int, word_count: int) -> None:
        order = words.argsort(kind="stable")
        self._sentences = sentences[order]
        self._firsts = words[order].searchsorted(np.arange(word_count + 1))
        self.sizes = np.bincount(sentences, minlength=sentence_count)
        """How many words each sentence has."""

    def sentences_with(self, words: np.ndarray) -> list[np.ndarray]:
        """Return each word's sentences, in order."""
        return [self._sentences[self._firsts[word] : self._firsts[word + 1]] for word in words.tolist()]

    def tally(self, groups: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        """Return the sentences that are in any of the groups, and the number of groups that each is in."""
        return np.unique(np.concatenate([self._sentences[:0], *groups]), return_counts=True)

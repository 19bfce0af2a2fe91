"""A group of tokenized documents, the unit of preparing."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from operator import itemgetter

import numpy as np

from summkit.data.interning import number_tokens
from summkit.text import Candidates, Language
from summkit.text.languages.english import ENGLISH
from summkit.text.splitting.rules import SUMMARY_SPLITTER


@dataclass(frozen=True)
class Sentences:
    """Sentences laid end to end."""

    tokens: np.ndarray
    lengths: np.ndarray

    def first(self, sentences: int) -> "Sentences":
        lengths = self.lengths[:sentences]
        return Sentences(self.tokens[: lengths.sum()], lengths)

    def keeping(self, kept: np.ndarray) -> "Sentences":
        """Only the tokens where `kept` is true. Every sentence stays, even if it is now empty."""
        places = np.flatnonzero(kept)
        ends = places.searchsorted(self.lengths.cumsum()).astype(np.int32)
        ends[1:] -= ends[:-1].copy()
        return Sentences(self.tokens.take(places), ends)

    def lists(self) -> list[list[int]]:
        tokens, ends = self.tokens.tolist(), np.cumsum(self.lengths).tolist()
        return [tokens[start:end] for start, end in zip([0, *ends], ends, strict=False)]


@dataclass(frozen=True)
class Shard:
    """Tokens are indexes into the shard's own `words`, so a shard needs no vocabulary.

    Text is tokenized once, and any vocabulary, bag or stemming is then one table lookup.
    """

    words: Sequence[str]
    documents: Sequence[Candidates]
    sources: Sequence[Sentences]
    summaries: Sequence[Sentences]
    """The first reference of each document."""
    language: Language = ENGLISH
    """The model's, whatever the documents are in, since its vocabulary is of that language's tokens."""

    @cached_property
    def is_word(self) -> np.ndarray:
        """For each of `words`, whether it is no mark."""
        return np.fromiter(map(str.isalnum, map(itemgetter(0), self.words)), bool, len(self.words))

    @cached_property
    def is_content(self) -> np.ndarray:
        """For each of `words`, whether it is a content word."""
        return np.fromiter(map(self.language.is_content_word, self.words), bool, len(self.words))

    @classmethod
    def tokenize(cls, documents: Sequence[Candidates], language: Language = ENGLISH) -> "Shard":
        texts = [document.sentences for document in documents] + list(map(summary_sentences, documents))
        words, tokens, lengths = number_tokens(chain.from_iterable(texts), language)
        sentences = np.cumsum([0, *map(len, texts)])
        starts = np.concatenate([[0], np.cumsum(lengths)])
        rows = [Sentences(tokens[starts[a] : starts[b]], lengths[a:b]) for a, b in pairwise(sentences.tolist())]
        return cls(words, documents, rows[: len(documents)], rows[len(documents) :], language)


def summary_sentences(document: Candidates) -> list[str]:
    """Those of the first reference."""
    return Candidates.split(next(iter(document.references), ""), SUMMARY_SPLITTER, language=document.language).sentences

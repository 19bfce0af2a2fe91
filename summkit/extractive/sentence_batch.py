"""The sentences of a batch of documents, without padding."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor

from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.runtime.devices.collating import collated
from summkit.text.vocabulary import Vocabulary

PADDING, UNKNOWN = 0, 1
NO_WORDS = ["<pad>", "<unk>"]


def commonest_words(corpus: Corpus, size: int, min_count: int) -> list[str]:
    counted = corpus.word_counts
    return [*NO_WORDS, *counted.words[: min(size, int((counted.counts >= min_count).sum()))]]


@dataclass
class WordIds(Featurizer):
    """Gives the first sentences' word ids, each sentence cut to `max_tokens` if that is given."""

    name = "word_ids"
    vocabulary: Vocabulary
    max_sentences: int
    max_tokens: int | None

    def settings(self) -> Any:
        return [self.vocabulary.digest, self.max_sentences, self.max_tokens]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        table = self.vocabulary.ids(shard.words, UNKNOWN).astype(np.min_scalar_type(len(self.vocabulary)))
        for source in shard.sources:
            read = source.first(self.max_sentences)
            if self.max_tokens and read.lengths.max() > self.max_tokens:
                starts = np.repeat(np.cumsum(read.lengths) - read.lengths, read.lengths)
                read = read.keeping(np.arange(len(read.tokens)) - starts < self.max_tokens)
            yield {"word_ids": table.take(read.tokens), "sentence_lengths": read.lengths}


@dataclass(frozen=True)
class SentenceBatch:
    """Holds sentences end to end. Each distinct word is listed once, so that work on it is done once.

    Attributes:
        words: (distinct words,) vocabulary ids, with the padding word first, and as filling at the end.
        tokens: (tokens,) indexes into `words`.
        lengths: (sentences,) on the host, so that shapes are known without waiting for a GPU.
    """

    words: Tensor
    tokens: Tensor
    lengths: np.ndarray
    rows: Sequence[Features] = ()

    @classmethod
    def collate(cls, rows: Sequence[Features], device: torch.device) -> "SentenceBatch":
        return cls(*collated(_distinct_words, rows, device), _lengths(rows), rows)

    @property
    def starts(self) -> Tensor:
        """(sentences,): where each sentence begins in `tokens`."""
        return self.from_lengths(_starts)

    def from_lengths(self, make: Callable[..., Any], *settings: Hashable) -> Any:
        """Return `make(lengths, *settings)` on the device. It is made ahead, unless a plugin changed the lengths."""
        unchanged = self.rows and np.array_equal(self.lengths, _lengths(self.rows))
        rows = self.rows if unchanged else [{"sentence_lengths": self.lengths}]
        return collated(_of_lengths, rows, self.tokens.device, make, *settings)


def distinct_ids(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct ids, laid out as `SentenceBatch.words`, and each id's place among them."""
    ids = ids.astype(np.intp)
    present = np.bincount(ids, minlength=PADDING + 1) > 0
    present[PADDING] = True
    words = np.flatnonzero(present)
    filling = -len(words) % 256  # Kernels are compiled or chosen for each new shape, so shapes should recur.
    return np.pad(words, (0, filling), constant_values=PADDING), (np.cumsum(present) - 1).take(ids)


def _distinct_words(rows: Sequence[Features]) -> tuple[Tensor, Tensor]:
    words, tokens = distinct_ids(np.concatenate([row["word_ids"] for row in rows]))
    return torch.from_numpy(words), torch.from_numpy(tokens)


def _lengths(rows: Sequence[Features]) -> np.ndarray:
    return np.concatenate([row["sentence_lengths"] for row in rows]).astype(np.int64)


def _of_lengths(rows: Sequence[Features], make: Callable[..., Any], *settings: Hashable) -> Any:
    return make(_lengths(rows), *settings)


def _starts(lengths: np.ndarray) -> Tensor:
    return torch.from_numpy(np.cumsum(lengths) - lengths)

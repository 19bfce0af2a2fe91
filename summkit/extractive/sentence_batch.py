"""The sentences of a batch of documents, without padding."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from summkit.data.featurizer import Features
from summkit.extractive.word_ids import PADDING
from summkit.runtime.devices.collating import collated
from summkit.runtime.devices.row_sums import RowSums

T = TypeVar("T")

# Kernels are compiled or chosen for each new shape, so shapes should recur.
_WORD_MULTIPLE = 256


@dataclass(frozen=True)
class SentenceBatch:
    """Sentences end to end. Each distinct word is listed once, so that work on it is done once."""

    words: Tensor
    """(distinct words,): vocabulary ids, with the padding word first, and as filling at the end."""
    tokens: Tensor
    """(tokens,): indexes into `words`."""
    lengths: np.ndarray
    """(sentences,): on the host, so that shapes are known without waiting for a GPU."""
    rows: Sequence[Features] = ()
    _own_rows = False

    @classmethod
    def collate(cls, rows: Sequence[Features], device: torch.device) -> "SentenceBatch":
        words, tokens, lengths = collated(_distinct_words, rows, device)
        batch = cls(words, tokens, lengths, rows)
        object.__setattr__(batch, "_own_rows", True)
        return batch

    @property
    def starts(self) -> Tensor:
        """(sentences,): where each sentence begins in `tokens`."""
        return self._from_lengths(_starts)

    def _means(self, vectors: Tensor) -> Tensor:
        """(sentences, size): of each sentence's rows of `vectors`, which has one for each of `words`."""
        if not (self._own_rows and vectors.requires_grad):
            return functional.embedding_bag(self.tokens, vectors, self.starts, mode="mean")
        sums, lengths = collated(_sentence_sums, self.rows, vectors.device)
        return sums(vectors) / lengths

    def _from_lengths(self, make: Callable[..., T], *settings: Hashable) -> T:
        """`make(lengths, *settings)`, as `collated` gives it. A plugin's own batch may differ from its rows."""
        rows = self.rows if self._own_rows else [{"sentence_lengths": self.lengths}]
        return collated(_of_lengths, rows, self.tokens.device, make, *settings)


def _distinct_words(rows: Sequence[Features]) -> tuple[Tensor, Tensor, np.ndarray]:
    words, tokens = distinct_ids(np.concatenate([row["word_ids"] for row in rows]))
    return torch.from_numpy(words), torch.from_numpy(tokens), _lengths(rows)


def _sentence_sums(rows: Sequence[Features]) -> tuple[RowSums, Tensor]:
    (words, tokens), lengths = distinct_ids(np.concatenate([row["word_ids"] for row in rows])), _lengths(rows)
    return RowSums.of(tokens, lengths, len(words), trained=True), torch.from_numpy(lengths.clip(1)[:, None])


def distinct_ids(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct ids, with the padding word first and as filling at the end, and each id's place among them."""
    ids = ids.astype(np.intp)
    present = np.bincount(ids, minlength=PADDING + 1) > 0
    present[PADDING] = True
    words = np.flatnonzero(present)
    return np.pad(words, (0, -len(words) % _WORD_MULTIPLE), constant_values=PADDING), (np.cumsum(present) - 1).take(ids)


def _lengths(rows: Sequence[Features]) -> np.ndarray:
    return np.concatenate([row["sentence_lengths"] for row in rows]).astype(np.int64)


def _of_lengths(rows: Sequence[Features], make: Callable[..., T], *settings: Hashable) -> T:
    return make(_lengths(rows), *settings)


def _starts(lengths: np.ndarray) -> Tensor:
    return torch.from_numpy(np.cumsum(lengths) - lengths)

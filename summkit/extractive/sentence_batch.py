"""The sentences of a batch of documents, without padding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from summkit.data.featurizer import Features
from summkit.extractive.word_ids import PADDING
from summkit.runtime.hardware import send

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

    @classmethod
    def collate(cls, rows: Sequence[Features], device: torch.device) -> "SentenceBatch":
        ids = np.concatenate([row["word_ids"] for row in rows])
        present = np.bincount(ids) > 0
        present[PADDING] = True
        words, tokens = np.flatnonzero(present), (np.cumsum(present) - 1)[ids]
        words = np.pad(words, (0, -len(words) % _WORD_MULTIPLE), constant_values=PADDING)
        lengths = np.concatenate([row["sentence_lengths"] for row in rows]).astype(np.int64)
        return cls(send(words, device), send(tokens, device), lengths, rows)

    @property
    def starts(self) -> Tensor:
        """(sentences,): where each sentence begins in `tokens`."""
        return send(np.cumsum(self.lengths) - self.lengths, self.tokens.device)

"""The sentences of a batch of documents, without padding."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from summkit.data.featurizer import Features
from summkit.extractive.features import PADDING


@dataclass(frozen=True)
class SentenceBatch:
    """Sentences end to end. Each distinct word is listed once, so that work on it is done once."""

    words: Tensor
    """(distinct words,): vocabulary ids, with the padding word first."""
    tokens: Tensor
    """(tokens,): indexes into `words`."""
    lengths: np.ndarray
    """(sentences,): on the host, so that shapes are known without waiting for a GPU."""

    @classmethod
    def collate(cls, rows: Sequence[Features], device: torch.device) -> "SentenceBatch":
        ids = np.concatenate([row["word_ids"] for row in rows])
        present = np.bincount(ids) > 0
        present[PADDING] = True
        words, tokens = np.flatnonzero(present), (np.cumsum(present) - 1)[ids]
        lengths = np.concatenate([row["sentence_lengths"] for row in rows]).astype(np.int64)
        return cls(torch.from_numpy(words).to(device), torch.from_numpy(tokens).to(device), lengths)

    @property
    def starts(self) -> Tensor:
        """(sentences,): where each sentence begins in `tokens`."""
        return torch.from_numpy(np.cumsum(self.lengths) - self.lengths).to(self.tokens.device)

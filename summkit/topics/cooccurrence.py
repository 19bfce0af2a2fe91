"""A reward for topics whose top words occur in the same training documents."""

import numpy as np
import torch
from torch import Tensor, nn

from summkit.data.dataset import Dataset


class Cooccurrence(nn.Module):
    """Records which words some training documents have. Only the loss reads it, so no archive stores it."""

    present: Tensor  # (vocabulary, bytes): a bit for each document. There are none until `count` is called.

    def __init__(self, words: int) -> None:
        super().__init__()
        self.register_buffer("present", torch.zeros(words, 0, dtype=torch.uint8), persistent=False)
        self.documents = 0

    def count(self, dataset: Dataset) -> None:
        sample = np.sort(np.random.default_rng(0).permutation(len(dataset))[:10_000])
        present = np.zeros((len(self.present), -(-len(sample) // 64) * 8), dtype=np.uint8)
        for column, row in enumerate(sample):
            present[dataset[row]["bag_words"], column // 8] |= 1 << column % 8
        self.documents = len(sample)
        self.present = torch.from_numpy(present).to(self.present.device)

    def forward(self, topic_words: Tensor) -> Tensor:
        """Return the mean NPMI of two words drawn from a topic's top 20. A word drawn twice counts as 0."""
        if not self.documents:
            return topic_words.new_zeros(())
        weights, words = topic_words.topk(min(20, topic_words.shape[1]))
        weights = weights / weights.sum(1, keepdim=True)
        return torch.einsum("ti,tij,tj->t", weights, self._npmi(words), weights).mean()

    def _npmi(self, words: Tensor) -> Tensor:
        """Map (topics, words) to (topics, words, words)."""
        together = _shared_bits(self.present[words]) / self.documents
        alone = together.diagonal(dim1=1, dim2=2)
        npmi = (alone[:, :, None] * alone[:, None]).log() / together.log() - 1
        # The limits where the formula has none: words that never meet, and words that are everywhere.
        npmi = npmi.where(together > 0, -1).where(together < 1, 0)
        return npmi.masked_fill(torch.eye(words.shape[1], dtype=torch.bool, device=words.device), 0)


def _shared_bits(rows: Tensor) -> Tensor:
    """Count the bits that each two rows both have: (topics, words, bytes) to (topics, words, words)."""
    if not rows.is_cpu:
        return _shared_bits_by_product(rows)
    counts = [np.bitwise_count(each[:, None] & each).sum(2, dtype=np.uint16) for each in rows.numpy().view("u8")]
    return torch.from_numpy(np.array(counts, dtype=np.float32))


def _shared_bits_by_product(rows: Tensor) -> Tensor:
    bits = (rows[..., None] >> torch.arange(8, dtype=torch.uint8, device=rows.device) & 1).flatten(2).float()
    return bits @ bits.mT

"""Bags of words over a topic model's vocabulary."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor

from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.runtime.devices.collating import collated
from summkit.runtime.errors import SummkitError
from summkit.text.vocabulary import Vocabulary

# A word in this few documents is never called too common, however small the corpus.
_FEW_DOCUMENTS = 20


def topic_words(corpus: Corpus, size: int, max_document_share: float) -> list[str]:
    """The commonest content words, leaving out those that most documents have."""
    counted = corpus.word_counts
    ceiling = max(max_document_share * corpus.totals["train"]["documents"], _FEW_DOCUMENTS)
    content = [
        (word, documents)
        for word, documents in zip(counted.words, counted.document_counts.tolist(), strict=True)
        if documents and corpus.rules.is_content_word(word)
    ]
    words = list(islice((word for word, documents in content if documents <= ceiling), size))
    words = words or [word for word, _ in content[:size]]
    if not words:
        raise SummkitError(
            "The training documents have only stop words, numbers and marks, so no topics can be learned. "
            "Check the column with --document-field."
        )
    return words


class Bags(Featurizer):
    """Word counts of the whole document, however little of it the summarizer reads."""

    name = "bags"

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def settings(self) -> Any:
        return self.vocabulary.digest

    def __call__(self, shard: Shard) -> Iterator[Features]:
        table = self.vocabulary.ids(shard.words, missing=-1).astype(np.intp) + 1
        for source in shard.sources:
            counts = np.bincount(table.take(source.tokens))[1:]
            words = np.flatnonzero(counts > 0)
            yield {"bag_words": words.astype(np.int32), "bag_counts": counts[words].astype(np.int32)}

    def collate(self, rows: Sequence[Features], device: torch.device) -> Tensor:
        """(documents, vocabulary)"""
        return collated(_dense, rows, device, len(self.vocabulary))


def _dense(rows: Sequence[Features], words: int) -> Tensor:
    bags = np.zeros((len(rows), words), dtype=np.float32)
    for bag, row in zip(bags, rows, strict=True):
        bag[row["bag_words"]] = row["bag_counts"]
    return torch.from_numpy(bags)

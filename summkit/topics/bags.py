"""Bags of words over a topic model's vocabulary."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.runtime.devices.collating import collated
from summkit.runtime.errors import SummkitError, option
from summkit.text.vocabulary import Vocabulary


def topic_words(corpus: Corpus, size: int, max_document_share: float) -> list[str]:
    """Return the commonest content words, leaving out those that most documents have."""
    counted = corpus.word_counts
    # A word in 20 documents or fewer is never called too common, however small the corpus.
    ceiling = max(max_document_share * corpus.totals["train"]["documents"], 20)
    pairs = zip(counted.words, counted.document_counts.tolist(), strict=True)
    content = {word: documents for word, documents in pairs if documents and corpus.rules.is_content_word(word)}
    words = [word for word, documents in content.items() if documents <= ceiling] or list(content)
    if not words:
        raise SummkitError(
            "The training documents have only stop words, numbers and marks, so no topics can be learned. "
            f"Check the column with {option('document_field')}."
        )
    return words[:size]


class Bags(Featurizer):
    """Counts the words of the whole document, however little of it the summarizer reads."""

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
        """Return the counts as (documents, vocabulary)."""
        return collated(_dense, rows, device, len(self.vocabulary))


def _dense(rows: Sequence[Features], words: int) -> Tensor:
    bags = np.zeros((len(rows), words), dtype=np.float32)
    for bag, row in zip(bags, rows, strict=True):
        bag[row["bag_words"]] = row["bag_counts"]
    return torch.from_numpy(bags)

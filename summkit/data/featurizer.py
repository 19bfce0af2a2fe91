"""Featurizers, by which a model says what it needs from the data."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from summkit.data.shard import Shard
from summkit.text.vocabulary import Vocabulary

Features = dict[str, np.ndarray]
"""One document's features, each a flat array."""


class Featurizer(ABC):
    """Computes features, once into the cache for training, and on the fly for summarizing. `name` names its cache."""

    name: str

    @abstractmethod
    def settings(self) -> Any:
        """Return a JSON value that covers everything on which the features depend. It keys the cache."""

    @abstractmethod
    def __call__(self, shard: Shard) -> Iterator[Features]:
        """Yield the features of each of the shard's documents."""


@dataclass(eq=False)
class OpeningFeaturizer(Featurizer):
    """A featurizer that depends only on how many sentences are read."""

    max_sentences: int

    def settings(self) -> Any:
        return self.max_sentences


@dataclass(eq=False)
class VocabularyFeaturizer(Featurizer):
    """A featurizer that depends only on a vocabulary, and on how many sentences are read."""

    vocabulary: Vocabulary
    max_sentences: int

    def settings(self) -> Any:
        return [self.vocabulary.digest, self.max_sentences]


def featurize(shard: Shard, featurizers: Iterable[Featurizer]) -> Sequence[Features]:
    rows: list[Features] = [{} for _ in shard.sources]
    for featurizer in featurizers:
        for row, features in zip(rows, featurizer(shard), strict=True):
            row.update(features)
    return rows

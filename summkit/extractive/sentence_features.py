"""Cheap facts about a sentence that its words alone don't tell."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from torch import Tensor, nn

from summkit.config import Component
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.runtime.devices.collating import collated, column
from summkit.text.vocabulary import Vocabulary
from summkit.topics import Topics


@dataclass(frozen=True)
class FeatureInputs:
    output_size: int
    topic_words: Vocabulary | None
    """The topic model's vocabulary, if the model has one."""


class SentenceFeature(Component, nn.Module, ABC):
    """Gives a vector for each sentence, which is added to the sentence encoder's."""

    kind = "sentence_feature"
    needs_topics: ClassVar[bool] = False

    @abstractmethod
    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """What it reads from the rows."""

    @abstractmethod
    def forward(self, rows: Sequence[Features], topics: Topics | None) -> Tensor:
        """(sentences of all the rows, output size)"""


class Measured(SentenceFeature):
    """A feature that is a few figures of about unit size, which are cached."""

    figures: ClassVar[int]

    def __init__(self, inputs: FeatureInputs) -> None:
        super().__init__()
        self.project = nn.Linear(self.figures, inputs.output_size, bias=False)
        nn.init.normal_(self.project.weight, std=0.1)
        self.column = f"{type(self).__name__.lower()}_figures"

    @staticmethod
    @abstractmethod
    def measure(shard: Shard) -> Iterator[Sequence[np.ndarray]]:
        """For each document, each figure of all of its sentences."""

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [_Measurements(self.column, self.measure, max_sentences)]

    def read(self, rows: Sequence[Features]) -> Tensor:
        return collated(column, rows, self.project.weight.device, self.column).view(-1, self.figures)

    def forward(self, rows: Sequence[Features], topics: Topics | None) -> Tensor:
        return self.project(self.read(rows))


@dataclass
class _Measurements(Featurizer):
    name: str
    measure: Callable[[Shard], Iterator[Sequence[np.ndarray]]]
    max_sentences: int

    def settings(self) -> Any:
        return self.max_sentences

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for figures in self.measure(shard):
            yield {self.name: np.stack(figures, axis=1, dtype=np.float32)[: self.max_sentences].ravel()}

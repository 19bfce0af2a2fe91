"""From a sentence's words to one vector."""

from abc import ABC, abstractmethod

from torch import Tensor, nn

from summkit.config import Component
from summkit.data.featurizer import Featurizer
from summkit.extractive.sentence_batch import SentenceBatch
from summkit.summarizer.models.assets import Assets


class SentenceEncoder(Component, nn.Module, ABC):
    """The constructor takes the width of the word vectors, and sets `output_size`."""

    kind = "sentence_encoder"
    output_size: int

    def attach(self, assets: Assets) -> None:
        """Called once, after the constructor, to build what needs files of the archive."""

    def initialize(self) -> None:
        """Load any pre-trained weights, at the start of a run."""

    def rate_scales(self) -> dict[nn.Parameter, float]:
        """The weights that train at a multiple of the stage's rate."""
        return {}

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """What it reads from `batch.rows`."""
        return []

    @abstractmethod
    def forward(self, vectors: Tensor, batch: SentenceBatch) -> Tensor:
        """`vectors` has a row for each of `batch.words`. Returns (sentences, output size)."""

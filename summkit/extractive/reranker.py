"""The interface of what judges whole extracts, after the extractor has ranked single sentences."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from torch import nn

from summkit.config import Component
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Featurizer
from summkit.extractive.encoded import Encoded
from summkit.summarizer import Length
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.terms import Terms
from summkit.text import Candidates
from summkit.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class RerankerInputs:
    vocabulary: Vocabulary
    embedding: nn.Embedding
    """The model's own, for that vocabulary."""
    hidden_size: int
    """The width of the sentences' states."""


class Reranker(Component, nn.Module, ABC):
    """Trains beside the extractor in every stage, and has the last word on each ranking."""

    kind = "reranker"

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """What it reads from the rows. When summarizing, their references are empty."""
        return []

    def initialize(self, corpus: Corpus) -> None:
        """Set the weights that start from the data."""

    @abstractmethod
    def terms(self, encoded: Encoded) -> Terms:
        """Its losses, under names of its own."""

    @abstractmethod
    def rerank(
        self, encoded: Encoded, rankings: Sequence[Ranking], documents: Sequence[Candidates], length: Length
    ) -> list[Ranking]:
        """`rankings` are the extractor's, of the sentences that were read."""

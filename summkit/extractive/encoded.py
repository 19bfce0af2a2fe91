"""A batch of documents, as the extractor's encoders leave it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from torch import Tensor, nn

from summkit.data.featurizer import Features
from summkit.summarizer.terms import Terms
from summkit.topics import TopicOutput


@dataclass(frozen=True)
class Encoded:
    """The states from which an extractor and a reranker choose sentences.

    Attributes:
        states: (batch, sentences, hidden).
        mask: (batch, sentences), true at real sentences.
        rows: Each document's features, with all that the model's components asked for.
        topics: What the topic model made of the documents, if the model has one.
        figures: The fusion's own losses, and its figures for the run's metrics.
        computed: What each component has derived from this batch and may need again.
    """

    states: Tensor
    mask: Tensor
    rows: Sequence[Features] = ()
    topics: TopicOutput | None = None
    figures: Terms = field(default_factory=dict)
    computed: dict[nn.Module, Any] = field(default_factory=dict, init=False)

    def topic_terms(self, weight: float) -> Terms:
        """Return the topic model's loss with that weight, and the fusion's terms. Without topics there are none."""
        return self.topics.terms(weight) | self.figures if self.topics else {}


def mean_state(states: Tensor, mask: Tensor) -> Tensor:
    """Average the states of each document's real sentences: (batch, hidden)."""
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

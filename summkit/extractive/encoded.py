"""A batch of documents, as the extractor's encoders leave it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from torch import Tensor, nn

from summkit.data.featurizer import Features
from summkit.summarizer.terms import Terms
from summkit.topics import TopicOutput


@dataclass(frozen=True)
class Encoded:
    states: Tensor
    """(batch, sentences, hidden)"""
    mask: Tensor
    """(batch, sentences): true at real sentences."""
    rows: Sequence[Features] = ()
    """Each document's features, with all that the model's components asked for."""
    topics: TopicOutput | None = None
    figures: Terms = field(default_factory=dict)

    @cached_property
    def _derived(self) -> dict[nn.Module, Any]:
        """What a component has computed from it, and may need again."""
        return {}

    def topic_terms(self, weight: float) -> Terms:
        return self.topics.terms(weight) | self.figures if self.topics else {}


def mean_state(states: Tensor, mask: Tensor) -> Tensor:
    """(batch, hidden), over the real sentences."""
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)

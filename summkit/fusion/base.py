"""The interface of fusions."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from torch import Tensor, nn

from summkit.config import Component
from summkit.summarizer.terms import Term, Terms
from summkit.topics import Topics


@dataclass(frozen=True)
class FusionSizes:
    hidden: int
    topics: int
    vocabulary: int
    """The size of the topic model's vocabulary."""
    contexts: int
    """How many whole-document vectors `forward` gets."""


class Fusion(Component, nn.Module, ABC):
    """Mixes topics into hidden states. It keeps no state and treats each position alone.

    The constructor takes a `FusionSizes`, then the fusion's own options by keyword.
    """

    kind = "fusion"

    def __init__(self, sizes: FusionSizes | None = None, /) -> None:
        nn.Module.__init__(self)

    @abstractmethod
    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        """`states` and the result are (batch, positions, hidden); `contexts` is (batch, contexts, hidden)."""

    def figures(self, topics: Topics, contexts: Tensor) -> dict[str, Tensor]:
        """Values for each document, (batch,), whose means go into the run's metrics."""
        return {}


def figure_terms(fusion: Fusion | None, topics: Topics, contexts: Tensor, prefix: str = "") -> Terms:
    figures = fusion.figures(topics, contexts) if fusion else {}
    return {prefix + name: Term(values.detach().sum(), len(values)) for name, values in figures.items()}

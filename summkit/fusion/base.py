"""The interface of fusions."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from torch import Tensor, nn

from summkit.config import Component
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

"""The Basic Encoder."""

from torch import Tensor

from summkit.fusion.base import Fusion
from summkit.topics import Topics


@Fusion.register("none")
class NoFusion(Fusion):
    """Leaves the states as they are, as the Basic Encoder does."""

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        return states

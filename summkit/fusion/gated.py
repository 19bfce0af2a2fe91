"""Contextualized gating (Nguyen et al., eq. 7 to 14)."""

from typing import Any

from torch import Tensor, nn

from summkit.fusion.base import Fusion, FusionSizes
from summkit.fusion.concat import Concatenation
from summkit.topics import Topics


@Fusion.register("gated")
class Gated(Concatenation):
    """λ c + (1 - λ) h, where c is `concat`'s state and λ = σ(W contexts + b) is one vector for the document."""

    def __init__(self, sizes: FusionSizes, *, gate_bias: float = 0.0, **common: Any) -> None:
        super().__init__(sizes, **common)
        self.gate = nn.Linear(sizes.contexts * sizes.hidden, sizes.hidden)
        nn.init.constant_(self.gate.bias, gate_bias)

    def openness(self, contexts: Tensor) -> Tensor:
        """Eq. 7 and 11: (batch, hidden)."""
        return self.gate(contexts.flatten(1)).sigmoid()

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        return states + self.openness(contexts)[:, None] * (super().forward(states, topics, contexts) - states)

    def figures(self, topics: Topics, contexts: Tensor) -> dict[str, Tensor]:
        return {"gate": self.openness(contexts).float().mean(1)}

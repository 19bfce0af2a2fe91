"""The critic of actor-critic training."""

from torch import Tensor, nn

from summkit.extractive.pointer import PointerReader


class Critic(nn.Module):
    """A network of the pointer's shape that predicts the return from each step on."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.reader = PointerReader(input_size, hidden_size)
        self.value = nn.Linear(hidden_size, 1)

    def forward(self, states: Tensor, mask: Tensor, extracts: Tensor) -> Tensor:
        """(batch, rollouts, steps). A step's value depends on the picks before it, never on its own."""
        return self.value(self.reader(self.reader.remember(states, mask), extracts))[..., 0].float()

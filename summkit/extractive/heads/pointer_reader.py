"""The recurrent, attentive core that the pointer and its critic both have."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

MASKED = -1e9
"""A score for what can't be chosen. Finite, so that a zero probability times its logarithm is zero."""


class AdditiveAttention(nn.Module):
    """score = v · tanh(W key + U query)"""

    def __init__(self, key_size: int, hidden_size: int) -> None:
        super().__init__()
        self.key = nn.Linear(key_size, hidden_size, bias=False)
        self.query = nn.Linear(hidden_size, hidden_size, bias=False)
        self.v = nn.Linear(hidden_size, 1, bias=False)

    def forward(self, keys: Tensor, queries: Tensor, allowed: Tensor) -> Tensor:
        """Projected keys (batch, keys, hidden) and queries (batch, queries, hidden) to (batch, queries, keys)."""
        scores = self.v((keys[:, None] + self.query(queries)[:, :, None]).tanh_())[..., 0]
        return scores.float().masked_fill(~allowed, MASKED)


@dataclass(frozen=True)
class Memory:
    vectors: Tensor
    """(batch, sentences + 1, input size): the sentences' states, then the stop vector."""
    keys: Tensor
    """The vectors as the glimpse sees them."""
    present: Tensor
    """(batch, sentences + 1): false at padding."""

    def pick(self, actions: Tensor) -> Tensor:
        """The vectors of `actions` (batch, ...), with a new last dimension."""
        batch, size = self.present.shape
        rows = actions.flatten(1) % size + torch.arange(batch, device=actions.device)[:, None] * size
        return self.vectors.flatten(0, 1).index_select(0, rows.flatten()).view(*actions.shape, -1)


class PointerReader(nn.Module):
    """An LSTM that is fed the last pick, followed by one glimpse at the document."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.empty(input_size).uniform_(-0.1, 0.1))
        self.stop = nn.Parameter(torch.empty(input_size).uniform_(-0.1, 0.1))
        self.lstm = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.attention = AdditiveAttention(input_size, hidden_size)

    def remember(self, states: Tensor, mask: Tensor) -> Memory:
        vectors = torch.cat([states, self.stop.expand(len(states), 1, -1)], dim=1)
        return Memory(vectors, self.attention.key(vectors), functional.pad(mask, (0, 1), value=True))

    def forward(self, memory: Memory, extracts: Tensor) -> Tensor:
        """(batch, rollouts, steps, hidden): what it knows before each step of the given extracts."""
        start = self.start.expand(*extracts.shape[:2], 1, -1)
        return self.advance(memory, torch.cat([start, memory.pick(extracts[..., :-1])], dim=2))[0]

    def advance(
        self, memory: Memory, inputs: Tensor, state: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """Feed `inputs` (batch, rollouts, steps, input size), continuing from the LSTM's `state`."""
        outputs, new_state = self.lstm(inputs.flatten(0, 1), state)
        queries = outputs.reshape(len(inputs), -1, outputs.shape[-1])
        weights = self.attention(memory.keys, queries, memory.present[:, None]).softmax(-1)
        return (queries + weights @ memory.keys).view(*inputs.shape[:3], -1), new_state

"""Document encoders, which put each sentence's vector in the context of the others."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from summkit.config import Component, Count, Fraction


class DocumentEncoder(Component, nn.Module, ABC):
    """Turns sentence vectors into states in context. Its constructor takes their width, and sets `output_size`.

    Examples:
        >>> BiLstm(8, hidden_size=3)(torch.ones(2, 5, 8), torch.ones(2, 5, dtype=torch.bool)).shape
        torch.Size([2, 5, 6])
    """

    kind = "document_encoder"
    output_size: int

    @abstractmethod
    def forward(self, sentences: Tensor, mask: Tensor) -> Tensor:
        """Map (batch, sentences, input size) to (batch, sentences, output size).

        `mask` is true at real sentences, which come first. Padding must not affect their states.
        """


@DocumentEncoder.register("bilstm")
class BiLstm(DocumentEncoder):
    """A bidirectional LSTM over the sentences, with `hidden_size` units each way, as in rnn-ext and TAE."""

    def __init__(self, input_size: int, *, hidden_size: Count = 256, layers: Count = 1) -> None:
        super().__init__()
        self.output_size = 2 * hidden_size
        sizes = [input_size] + [self.output_size] * (layers - 1)
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden_size, batch_first=True) for size in sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden_size, batch_first=True) for size in sizes)

    def forward(self, sentences: Tensor, mask: Tensor) -> Tensor:
        # Reversing each document within its own length keeps padding last in both directions. Packed
        # sequences would do the same, but miss the fused kernel on a CPU.
        positions = torch.arange(mask.shape[1], device=mask.device)
        mirrored = torch.where(mask, mask.sum(1, keepdim=True) - 1 - positions, positions)
        rows = (mirrored + torch.arange(len(mask), device=mask.device)[:, None] * mask.shape[1]).flatten()

        def reverse(states: Tensor) -> Tensor:
            return states.flatten(0, 1).index_select(0, rows).view(states.shape)

        for forward, backward in zip(self.forwards, self.backwards, strict=True):
            sentences = torch.cat([forward(sentences)[0], reverse(backward(reverse(sentences))[0])], dim=-1)
        return sentences


@DocumentEncoder.register("transformer")
class Transformer(DocumentEncoder):
    """Self-attention over the sentences, with sinusoidal positions, as in BertSum."""

    def __init__(
        self, input_size: int, *, hidden_size: Count = 128, layers: Count = 2, heads: Count = 4, dropout: Fraction = 0.0
    ) -> None:
        super().__init__()
        self.output_size = hidden_size
        self.project = nn.Linear(input_size, hidden_size)
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(hidden_size, heads, 2 * hidden_size, dropout, batch_first=True, norm_first=True)
            for _ in range(layers)
        )
        self.norm = nn.LayerNorm(hidden_size)

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if options["hidden_size"] % options["heads"]:
            yield "hidden_size must be a multiple of heads."

    def forward(self, sentences: Tensor, mask: Tensor) -> Tensor:
        rates = torch.logspace(0, -4, (self.output_size + 1) // 2, device=mask.device)
        angles = torch.arange(mask.shape[1], device=mask.device)[:, None] * rates
        states = self.project(sentences) + torch.cat([angles.sin(), angles.cos()], dim=1)[:, : self.output_size] / 4
        for layer in self.layers:
            states = layer(states, src_key_padding_mask=~mask)
        return self.norm(states)

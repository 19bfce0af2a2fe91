"""A document encoder without recurrence."""

from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch import Tensor, nn

from summkit.config import Count, Fraction
from summkit.extractive.document_encoders import DocumentEncoder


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

"""The document encoder of rnn-ext and TAE."""

import torch
from torch import Tensor, nn

from summkit.config import Count
from summkit.extractive.document_encoders import DocumentEncoder


@DocumentEncoder.register("bilstm")
class BiLstm(DocumentEncoder):
    """A bidirectional LSTM over the sentences, with `hidden_size` units each way."""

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

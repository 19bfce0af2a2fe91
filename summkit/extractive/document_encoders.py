"""Putting each sentence in the context of its document."""

from abc import ABC, abstractmethod

from torch import Tensor, nn

from summkit.config import Component


class DocumentEncoder(Component, nn.Module, ABC):
    """The constructor takes the width of the sentence vectors, and sets `output_size`."""

    kind = "document_encoder"
    output_size: int

    @abstractmethod
    def forward(self, sentences: Tensor, mask: Tensor) -> Tensor:
        """(batch, sentences, input size) to (batch, sentences, output size).

        `mask` is true at real sentences, which come first. Padding must not affect their states.
        """

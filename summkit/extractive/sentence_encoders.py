"""From a sentence's words to one vector."""

from abc import ABC, abstractmethod
from typing import Annotated, Any

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Component, Count
from summkit.data.featurizer import Featurizer
from summkit.extractive.convolution import MaxConvolution
from summkit.extractive.sentence_batch import SentenceBatch
from summkit.summarizer.assets import Assets


class SentenceEncoder(Component, nn.Module, ABC):
    """The constructor takes the width of the word vectors, and sets `output_size`."""

    kind = "sentence_encoder"
    output_size: int

    def attach(self, assets: Assets) -> None:
        """Called once, after the constructor, to build what needs files of the archive."""

    def initialize(self) -> None:
        """Load any pre-trained weights, at the start of a run."""

    def rate_scales(self) -> dict[nn.Parameter, float]:
        """The weights that train at a multiple of the stage's rate."""
        return {}

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """What it reads from `batch.rows`."""
        return []

    @abstractmethod
    def forward(self, vectors: Tensor, batch: SentenceBatch) -> Tensor:
        """`vectors` has a row for each of `batch.words`. Returns (sentences, output size)."""


@SentenceEncoder.register("cnn")
class ConvolutionalEncoder(SentenceEncoder):
    """Convolutions with a max over time (Kim 2014), as in rnn-ext."""

    def __init__(
        self,
        input_size: int,
        *,
        widths: Annotated[tuple[Count, ...], Field(min_length=1)] = (3, 4, 5),
        filters: Count = 100,
    ) -> None:
        super().__init__()
        self.convolution = MaxConvolution(input_size, widths, filters)
        self.output_size = len(widths) * filters

    def forward(self, vectors: Tensor, batch: SentenceBatch) -> Tensor:
        return self.convolution(vectors, batch)


@SentenceEncoder.register("cnn_mean")
class ConvolutionalMeanEncoder(ConvolutionalEncoder):
    """TAE's encoder: the convolutions merged with a projection of the mean word vector."""

    def __init__(self, input_size: int, *, mean_size: Count = 300, output_size: Count = 300, **cnn: Any) -> None:
        super().__init__(input_size, **cnn)
        self.project_mean = nn.Linear(input_size, mean_size, bias=False)
        self.merge = nn.Linear(mean_size + self.output_size, output_size, bias=False)
        self.output_size = output_size

    def forward(self, vectors: Tensor, batch: SentenceBatch) -> Tensor:
        mean = functional.embedding_bag(batch.tokens, vectors, batch.starts, mode="mean")
        overall = self.project_mean(mean).relu()  # eq. 1
        return self.merge(torch.cat([overall, self.convolution(vectors, batch)], dim=1)).relu()

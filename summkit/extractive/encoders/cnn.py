"""The sentence encoders of rnn-ext and TAE."""

from typing import Annotated, Any

import torch
from pydantic import Field
from torch import Tensor, nn

from summkit.config import Count
from summkit.extractive.encoders.convolution import MaxConvolution
from summkit.extractive.sentence_batch import SentenceBatch
from summkit.extractive.sentence_encoders import SentenceEncoder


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
        overall = self.project_mean(batch._means(vectors)).relu()  # eq. 1
        return self.merge(torch.cat([overall, self.convolution(vectors, batch)], dim=1)).relu()

"""Sentence encoders, which turn a sentence's words into one vector."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Component, Count
from summkit.data.featurizer import Featurizer
from summkit.extractive.sentence_batch import SentenceBatch
from summkit.runtime.devices.collating import padded_batches
from summkit.summarizer.models.assets import Assets

# Windows scored at once: few enough for a processor's cache, or enough to keep a GPU busy.
_CPU_WINDOWS, _GPU_WINDOWS = 4096, 1 << 20


class SentenceEncoder(Component, nn.Module, ABC):
    """Gives each sentence a vector. Its constructor takes the width of the word vectors, and sets `output_size`.

    Examples:
        >>> batch = SentenceBatch(torch.arange(3), tokens=torch.tensor([1, 2, 1]), lengths=np.array([2, 1]))
        >>> ConvolutionalEncoder(8, filters=5)(torch.ones(3, 8), batch).shape
        torch.Size([2, 15])
    """

    kind = "sentence_encoder"
    output_size: int
    reads_words: ClassVar[bool] = True
    """Whether it reads the model's word vectors. If not, the model has none unless its reranker needs them."""
    reads_focus = False
    """Whether the model learns from queries. If so, its featurizers may read each document's `request.focus`."""

    def attach(self, assets: Assets) -> None:
        """Build what needs files of the archive. It is called once, after the constructor."""

    def initialize(self) -> None:
        """Load any pre-trained weights, at the start of a run."""

    def rate_scales(self) -> dict[nn.Parameter, float]:
        """Return the weights that train at a multiple of the stage's rate, each with its multiple."""
        return {}

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """Return the featurizers of what it reads from `batch.rows`."""
        return []

    @abstractmethod
    def forward(self, vectors: Tensor, batch: SentenceBatch) -> Tensor:
        """Map `vectors`, which has a row for each of `batch.words`, to (sentences, output size)."""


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
        means = functional.embedding_bag(batch.tokens, vectors, batch.starts, mode="mean")
        overall = self.project_mean(means).relu()  # eq. 1
        return self.merge(torch.cat([overall, self.convolution(vectors, batch)], dim=1)).relu()


class MaxConvolution(nn.Module):
    """Computes `Conv1d`, ReLU and a max over each sentence alone, zero-padded if shorter than a filter.

    A window's response is a sum of one term for each of its words. So each distinct word goes through the
    filters once, the winning windows are found without gradients, and only those are summed again with them.
    """

    def __init__(self, input_size: int, widths: Sequence[int], filters: int) -> None:
        super().__init__()
        self.convolutions = nn.ModuleList(nn.Conv1d(input_size, filters, width) for width in widths)
        self.widest = max(widths)

    def forward(self, vectors: Tensor, batch: SentenceBatch) -> Tensor:
        """Map (distinct words, input size) to (sentences, widths × filters)."""
        layout = batch.from_lengths(_layout, self.widest, _CPU_WINDOWS if vectors.is_cpu else _GPU_WINDOWS)
        tokens = batch.tokens.new_zeros(layout.size).index_copy_(0, layout.places, batch.tokens).int()
        return torch.cat([_pool(vectors, convolution, tokens, layout) for convolution in self.convolutions], dim=1)


@dataclass(frozen=True)
class _Layout:
    """Lays out the batch's tokens with padding after each sentence, so that no window reaches into the next."""

    size: int
    places: Tensor
    starts: Tensor
    lengths: Tensor
    groups: list[tuple[Tensor, int]]  # Sentences that are scored together, and the length of the longest.


def _layout(lengths: np.ndarray, widest: int, windows: int) -> _Layout:
    shifts = np.arange(len(lengths)) * widest
    places = np.arange(lengths.sum()) + np.repeat(shifts, lengths)
    groups = [(torch.tensor(rows), int(lengths[rows[-1]])) for rows in padded_batches(lengths.tolist(), windows)]
    size, starts = len(places) + len(lengths) * widest, np.cumsum(lengths) - lengths + shifts
    return _Layout(size, torch.from_numpy(places), torch.from_numpy(starts), torch.from_numpy(lengths), groups)


def _pool(vectors: Tensor, convolution: Any, tokens: Tensor, layout: _Layout) -> Tensor:
    filters, _, width = convolution.weight.shape
    # terms[word * width + k, f] is what `word` adds to filter f from place k of a window.
    terms = (vectors @ convolution.weight.permute(1, 2, 0).flatten(1)).float().view(-1, filters)
    # windows[place, k] is the row of `terms` for place k of the window that starts there.
    windows = torch.stack([tokens[k : len(tokens) - width + 1 + k] * width + k for k in range(width)], dim=1)
    maxima, winners = _winning_windows(terms.detach(), windows, layout, wanted=terms.requires_grad)
    if terms.requires_grad:
        rows = windows.T.contiguous().index_select(1, winners.flatten()).view(-1, filters).long()
        maxima = terms.gather(0, rows).view(width, -1, filters).sum(0)
    return (maxima + convolution.bias).relu()


def _winning_windows(terms: Tensor, windows: Tensor, layout: _Layout, wanted: bool) -> tuple[Tensor, Tensor]:
    """Return each filter's greatest response and, if `wanted`, its window: both (sentences, filters)."""
    width, filters = windows.shape[1], terms.shape[1]
    last = (layout.lengths - width).clamp(min=0)
    winners = layout.starts.new_empty(len(layout.starts), filters)
    maxima = terms.new_empty(winners.shape)
    for rows, longest in layout.groups:
        count = max(longest - width, 0) + 1
        # A shorter sentence repeats its last window, which leaves its maximum as it is.
        places = layout.starts[rows, None] + torch.arange(count, device=rows.device).minimum(last[rows, None])
        responses = functional.embedding_bag(windows.index_select(0, places.flatten()), terms, mode="sum")
        if not wanted:
            maxima.index_copy_(0, rows, responses.view(len(rows), count, filters).amax(1))
            continue
        # As a channels-last image, for which pooling is vectorised over the filters.
        image = responses.view(len(rows), count, 1, filters).permute(0, 3, 1, 2)
        values, best = functional.max_pool2d(image, (count, 1), return_indices=True)
        maxima[rows] = values.view(len(rows), filters)
        winners[rows] = places.gather(1, best.view(len(rows), filters))
    return maxima, winners

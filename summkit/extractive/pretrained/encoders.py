"""The sentence encoders that start from a checkpoint: one reads each sentence alone, and one the whole text."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from summkit.config import Count, Positive, Spec
from summkit.config.options import NameOrFolder
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.extractive.pretrained.network import empty_encoder, layers_of, load_weights
from summkit.extractive.pretrained.windows import DocumentWindows, SentenceWindows, mean_states
from summkit.extractive.sentence_batch import SentenceBatch
from summkit.extractive.sentence_encoders import SentenceEncoder
from summkit.runtime.devices.collating import collated, column
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import fetch_config, fetch_tokenizer
from summkit.summarizer.models.assets import Assets

_MINI_LM = "sentence-transformers/all-MiniLM-L6-v2"
_SCALE = 0.3  # At their full size, the vectors drown the positions and features that are added to them.


class CheckpointEncoder(SentenceEncoder):
    """Has a checkpoint's encoder. It reads `max_tokens` at once, and trains at `rate_scale` times the stage's rate."""

    def __init__(self, *, checkpoint: str, max_tokens: int, rate_scale: float) -> None:
        super().__init__()
        self.checkpoint = checkpoint
        self.max_tokens = max_tokens
        self.rate_scale = rate_scale

    def attach(self, assets: Assets) -> None:
        config = assets.file("encoder.json", lambda: fetch_config(self.checkpoint))
        # Two positions are reserved in RoBERTa's line.
        if (positions := (config.get("max_position_embeddings") or 0) - 2) > 0 and self.max_tokens > positions:
            raise SummkitError(f"model.sentence_encoder.max_tokens can be at most {positions} for '{self.checkpoint}'.")
        self.tokenizer = json.dumps(assets.file("encoder_tokenizer.json", lambda: fetch_tokenizer(self.checkpoint)))
        self.network = empty_encoder(self.checkpoint, config)

    def initialize(self) -> None:
        load_weights(self.network, self.checkpoint)

    def rate_scales(self) -> dict[nn.Parameter, float]:
        return dict.fromkeys(self.network.parameters(), self.rate_scale)


@SentenceEncoder.register("bertsum")
class BertSum(CheckpointEncoder):
    """Fine-tunes a checkpoint over the whole text, in windows of `max_tokens` (after BertSum; Liu and Lapata 2019).

    A sentence's vector is the mean of its tokens' states. A step on a CPU is much quicker without `dropout`, and
    with only the last few `trained_layers`.
    """

    reads_words = False

    def __init__(
        self,
        input_size: int,
        *,
        checkpoint: NameOrFolder = _MINI_LM,
        max_tokens: Annotated[int, Field(ge=16)] = 510,
        rate_scale: Positive = 0.1,
        dropout: bool = True,
        trained_layers: Count | None = None,
    ) -> None:
        super().__init__(checkpoint=checkpoint, max_tokens=max_tokens, rate_scale=rate_scale)
        self.dropout = dropout
        self.trained_layers = trained_layers

    def attach(self, assets: Assets) -> None:
        super().attach(assets)
        self.output_size = self.network.config.hidden_size
        self.train(self.training)
        if self.trained_layers:
            layers = layers_of(self.network, self.checkpoint)
            self.network.requires_grad_(False)
            layers[-self.trained_layers :].requires_grad_(True)

    def train(self, mode: bool = True) -> Self:
        super().train(mode)
        self.network.train(mode and self.dropout)
        return self

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [DocumentWindows(self.tokenizer, max_sentences, self.max_tokens, self.reads_focus)]

    def forward(self, vectors: Tensor, batch: SentenceBatch) -> Tensor:
        return _SCALE * mean_states(self.network, batch.rows)


@SentenceEncoder.register("pretrained")
class PretrainedEncoder(CheckpointEncoder):
    """The mean of a checkpoint's states over a sentence's first `max_tokens`, plus what the `words` encoder gives.

    It follows Sentence-BERT (Reimers and Gurevych 2019). Frozen, its vectors are computed once into the cache. With
    `fine_tune` it trains at `rate_scale` times the stage's rate.
    """

    def __init__(
        self,
        input_size: int,
        *,
        checkpoint: NameOrFolder = _MINI_LM,
        max_tokens: Count = 128,
        fine_tune: bool = False,
        rate_scale: Positive = 0.03,
        words: Spec[SentenceEncoder] = Spec("cnn_mean"),
    ) -> None:
        super().__init__(checkpoint=checkpoint, max_tokens=max_tokens, rate_scale=rate_scale)
        self.fine_tune = fine_tune
        self.words = words.build(input_size)
        self.output_size = self.words.output_size

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if issubclass(options["words"].cls, CheckpointEncoder):
            yield f"'words' reads the model's own word vectors, so it can't be '{options['words'].type}'."

    def attach(self, assets: Assets) -> None:
        self.words.attach(assets)
        super().attach(assets)
        self.network.requires_grad_(self.fine_tune)
        self.project = nn.Linear(self.network.config.hidden_size, self.output_size, bias=False)

    def initialize(self) -> None:
        self.words.initialize()
        super().initialize()

    def rate_scales(self) -> dict[nn.Parameter, float]:
        return self.words.rate_scales() | super().rate_scales()

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        windows = SentenceWindows(self.tokenizer, max_sentences, self.max_tokens)
        return [*self.words.featurizers(max_sentences), windows if self.fine_tune else _Vectors(windows, self.network)]

    def forward(self, vectors: Tensor, batch: SentenceBatch) -> Tensor:
        if self.fine_tune:
            means = mean_states(self.network, batch.rows)
        else:
            means = collated(column, batch.rows, vectors.device, _Vectors.name).view(len(batch.lengths), -1).float()
        return self.words(vectors, batch) + self.project(means) / 2


@dataclass
class _Vectors(Featurizer):
    """Gives each sentence the frozen network's vector."""

    name = "sentence_vectors"
    windows: SentenceWindows
    network: Any

    def settings(self) -> Any:
        digest = hashlib.sha256()
        for weights in self.network.parameters():
            digest.update(weights.detach().cpu().numpy())
        return [digest.hexdigest(), self.windows.settings()]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        rows = list(self.windows(shard))
        with torch.no_grad():
            means = mean_states(self.network.eval(), rows).cpu().numpy()
        for vectors in np.split(means, np.cumsum([len(row["window_lengths"]) for row in rows[:-1]], dtype=int)):
            yield {self.name: vectors.ravel()}

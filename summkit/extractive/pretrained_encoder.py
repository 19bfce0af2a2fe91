"""Sentence vectors from a pre-trained Transformer, such as Sentence-BERT's (Reimers and Gurevych 2019)."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Count, Positive, Spec
from summkit.config.options import NameOrFolder
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Sentences, Shard
from summkit.extractive.sentence_batch import SentenceBatch
from summkit.extractive.sentence_encoders import SentenceEncoder
from summkit.runtime.devices.collating import collated, column, padded, padded_batches
from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import fetch_config, fetch_tokenizer, fetch_weights, restore_config
from summkit.summarizer.models.assets import Assets

_FAMILIES = ("bert", "distilbert", "mpnet", "roberta", "xlm-roberta")


@SentenceEncoder.register("pretrained")
class PretrainedEncoder(SentenceEncoder):
    """The mean of a checkpoint's states over a sentence's first `max_tokens`, plus what the `words` encoder gives.

    Frozen, its vectors are computed once into the cache. With `fine_tune` it trains at `rate_scale` times the
    stage's rate, which needs a GPU for any real corpus.
    """

    def __init__(
        self,
        input_size: int,
        *,
        checkpoint: NameOrFolder = "sentence-transformers/all-MiniLM-L6-v2",
        max_tokens: Count = 128,
        fine_tune: bool = False,
        rate_scale: Positive = 0.03,
        words: Spec[SentenceEncoder] = Spec("cnn_mean"),
    ) -> None:
        super().__init__()
        self.checkpoint = checkpoint
        self.max_tokens = max_tokens
        self.fine_tune = fine_tune
        self.rate_scale = rate_scale
        self.words = words.build(input_size)
        self.output_size = self.words.output_size

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if issubclass(options["words"].cls, PretrainedEncoder):
            yield "'words' reads the model's own word vectors, so it can't be 'pretrained' too."

    def attach(self, assets: Assets) -> None:
        import transformers

        self.words.attach(assets)
        config = assets.file("encoder.json", lambda: fetch_config(self.checkpoint))
        if config.get("model_type") not in _FAMILIES:
            raise SummkitError(
                f"'{self.checkpoint}' is a model of type {config.get('model_type')!r}, "
                f"and a sentence encoder is one of {', '.join(_FAMILIES)}."
            )
        # Two positions are reserved in RoBERTa's line.
        if self.max_tokens > (positions := config["max_position_embeddings"] - 2):
            raise SummkitError(f"model.sentence_encoder.max_tokens can be at most {positions} for '{self.checkpoint}'.")
        self.tokenizer = json.dumps(assets.file("encoder_tokenizer.json", lambda: fetch_tokenizer(self.checkpoint)))
        self.network: Any = transformers.AutoModel.from_config(restore_config(config)).requires_grad_(self.fine_tune)
        self.network.pooler = None
        self.project = nn.Linear(self.network.config.hidden_size, self.output_size, bias=False)

    def initialize(self) -> None:
        import transformers

        self.words.initialize()
        network = fetch_weights(transformers.AutoModel, self.checkpoint)
        network.pooler = None
        self.network.load_state_dict(network.state_dict())

    def rate_scales(self) -> dict[nn.Parameter, float]:
        return self.words.rate_scales() | dict.fromkeys(self.network.parameters(), self.rate_scale)

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        pieces = _Pieces(self.tokenizer, max_sentences, self.max_tokens)
        return [*self.words.featurizers(max_sentences), pieces if self.fine_tune else _Vectors(pieces, self.network)]

    def forward(self, vectors: Tensor, batch: SentenceBatch) -> Tensor:
        if self.fine_tune:
            means = _mean_states(self.network, batch.rows)
        else:
            means = collated(column, batch.rows, vectors.device, _Vectors.name).view(len(batch.lengths), -1).float()
        return self.words(vectors, batch) + self.project(means) / 2


def _mean_states(network: Any, rows: Sequence[Features]) -> Tensor:
    """Return the sentences' vectors (sentences, width), each scaled to a mean square of one."""
    groups, order = collated(_padded_pieces, rows, network.device, network.config.pad_token_id or 0)
    means = []
    for ids, mask in groups:
        states = network(input_ids=ids, attention_mask=mask).last_hidden_state
        means.append(functional.normalize((states.float() * mask[..., None]).sum(1)) * states.shape[-1] ** 0.5)
    return torch.cat(means)[order]


def _padded_pieces(rows: Sequence[Features], padding: int) -> tuple[list[tuple[Tensor, Tensor]], Tensor]:
    """Return the ids and the mask of each group of sentences of like length, and each sentence's place in those."""
    sentences = [sentence for row in rows for sentence in Sentences(row["pieces"], row["piece_lengths"]).lists()]
    groups = list(padded_batches(list(map(len, sentences)), budget=2048))
    tables = [padded([sentences[index] for index in group], padding) for group in groups]
    return tables, torch.from_numpy(np.argsort(np.concatenate(groups)))


@dataclass
class _Pieces(Featurizer):
    """Gives each sentence as the checkpoint's tokens."""

    name = "pieces"
    tokenizer: str
    max_sentences: int
    max_tokens: int

    def settings(self) -> Any:
        return [hashlib.sha256(self.tokenizer.encode()).hexdigest(), self.max_sentences, self.max_tokens]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        tokenizer = Tokenizer.from_str(self.tokenizer)
        tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text.
        tokenizer.no_padding()
        tokenizer.enable_truncation(self.max_tokens)
        for document in shard.documents:
            ids = [each.ids for each in tokenizer.encode_batch_fast(document.sentences[: self.max_sentences])]
            yield {
                "pieces": np.array([piece for sentence in ids for piece in sentence], dtype=np.int32),
                "piece_lengths": np.array(list(map(len, ids)), dtype=np.int32),
            }


@dataclass
class _Vectors(Featurizer):
    """Gives each sentence the frozen network's vector."""

    name = "sentence_vectors"
    pieces: _Pieces
    network: Any

    def settings(self) -> Any:
        digest = hashlib.sha256()
        for weights in self.network.parameters():
            digest.update(weights.detach().cpu().numpy())
        return [digest.hexdigest(), self.pieces.settings()]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        rows = list(self.pieces(shard))
        with torch.no_grad():
            means = _mean_states(self.network.eval(), rows).cpu().numpy()
        for vectors in np.split(means, np.cumsum([len(row["piece_lengths"]) for row in rows[:-1]], dtype=int)):
            yield {self.name: vectors.ravel()}

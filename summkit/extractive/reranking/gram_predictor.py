"""The network that predicts which of a document's words and bigrams its summary has."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.extractive.dropout import Dropout
from summkit.extractive.encoded import Encoded
from summkit.extractive.reranker import RerankerInputs
from summkit.extractive.word_ids import PADDING, UNKNOWN
from summkit.methods.grams import Grams
from summkit.runtime.hardware import send
from summkit.text.vocabulary import Vocabulary

_PLACE_FIGURES = 2
_GRAM_FIGURES = 6


class Neighbours(Featurizer):
    """For each stem, the ids of the token before it, of its own word, and of the token after it."""

    name = "neighbours"

    def __init__(self, vocabulary: Vocabulary, max_sentences: int) -> None:
        self.vocabulary = vocabulary
        self.max_sentences = max_sentences

    def settings(self) -> Any:
        return [self.vocabulary.digest, self.max_sentences]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        table = self.vocabulary.ids(shard.words, UNKNOWN).astype(np.min_scalar_type(len(self.vocabulary)))
        is_word = np.array([word.isalnum() for word in shard.words], dtype=bool)
        for source in shard.sources:
            tokens = source.first(self.max_sentences).tokens
            ids = np.pad(table[tokens], 1, constant_values=PADDING)
            yield {"neighbours": ids[np.flatnonzero(is_word[tokens])[:, None] + np.arange(3)].ravel()}


class GramPredictor(nn.Module):
    """Reads each word in its sentence, pools the occurrences of each n-gram, and predicts its count in the summary."""

    def __init__(self, inputs: RerankerInputs, size: int, dropout: float) -> None:
        super().__init__()
        self.embed = inputs.embedding.forward  # Not the module, whose weights the model itself stores.
        self.words = nn.Linear(inputs.embedding.embedding_dim, 3 * size, bias=False)
        self.sentence = nn.Linear(inputs.hidden_size, size)
        self.place = nn.Linear(_PLACE_FIGURES, size, bias=False)
        self.pair = nn.Linear(size, 2 * size)
        self.unigram = nn.Linear(2 * size + _GRAM_FIGURES, size)
        self.bigram = nn.Linear(2 * size + _GRAM_FIGURES, size)
        self.members = nn.Linear(size, 2 * size, bias=False)
        self.curves = nn.ModuleList(nn.Linear(size, 3) for _ in range(2))
        self.dropout = Dropout(dropout)

    def forward(self, encoded: Encoded, unigrams: Sequence[Grams], bigrams: Sequence[Grams]) -> list[Tensor]:
        """For each order, a logit for the k-th occurrence of each n-gram: that the summary has k of them."""
        device, tokens = encoded.states.device, self._tokens(encoded)
        starts = np.cumsum([0, *(len(each.places) for each in unigrams)])
        ones, twos = _Joined(unigrams, starts), _Joined(bigrams, starts)
        words = self.unigram(ones.pooled(_rows(tokens, ones.places))).relu()

        pairs = _rows_of_pairs(self.pair(tokens), twos.places, twos.places + 1).relu()
        word_at = np.empty_like(ones.numbers)
        word_at[ones.places] = ones.numbers
        firsts = twos.places[twos.firsts]
        members = _rows_of_pairs(self.members(words), word_at[firsts], word_at[firsts + 1])
        phrases = (self.bigram(twos.pooled(pairs)) + members).relu()

        logits = []
        for joined, states, curve in zip((ones, twos), (words, phrases), self.curves, strict=True):
            first, *falls = _rows(curve(self.dropout(states)).float(), joined.numbers).unbind(1)
            copies = send(joined.copies.astype(np.float32), device)
            by_log, by_count = map(functional.softplus, falls)
            logits.append(first - 2 - 2 * by_log * copies.log1p() - by_count * copies / 8)
        return logits

    def _tokens(self, encoded: Encoded) -> Tensor:
        """(stems of the batch, size)"""
        device, rows = encoded.states.device, encoded.rows
        distinct, ids = np.unique(np.concatenate([row["neighbours"] for row in rows]), return_inverse=True)
        vectors = self.words(self.dropout(self.embed(send(distinct.astype(np.int64), device))))
        slots = send(3 * ids.reshape(-1, 3) + np.arange(3), device)
        words = functional.embedding_bag(slots, vectors.view(-1, self.place.out_features).float(), mode="sum")

        lengths = np.zeros(encoded.mask.shape, dtype=np.int64)
        for padded, row in zip(lengths, rows, strict=True):
            padded[: len(row["stem_lengths"])] = row["stem_lengths"]
        owners = np.repeat(np.arange(lengths.size), lengths.ravel())
        after = lengths.cumsum()[owners] - np.arange(len(owners))
        places = np.log(np.stack([lengths.ravel()[owners] - after + 1, after], axis=1), dtype=np.float32) / 2 - 1
        sentences = _rows(self.sentence(encoded.states).flatten(0, 1), owners)
        return (words + sentences + self.place(send(places, device))).relu()


class _Joined:
    """The n-grams of a batch, end to end. `starts` is each document's first token."""

    def __init__(self, grams: Sequence[Grams], starts: np.ndarray) -> None:
        self.places = np.concatenate([each.places + start for each, start in zip(grams, starts, strict=False)])
        self.copies = np.concatenate([each.copies for each in grams])
        self.firsts = np.flatnonzero(self.copies == 0)
        self.numbers = np.cumsum(self.copies == 0) - 1
        self.figures = np.concatenate(list(map(_figures, grams)))

    def pooled(self, occurrences: Tensor) -> Tensor:
        """For each distinct n-gram: its first occurrence, the sum of all, and its figures."""
        device = occurrences.device
        sums = occurrences.new_zeros(len(self.firsts), occurrences.shape[1])
        sums = sums.index_add(0, send(self.numbers, device), occurrences)
        return torch.cat([_rows(occurrences, self.firsts), sums.log1p(), send(self.figures, device)], dim=1)


def _figures(grams: Grams) -> np.ndarray:
    """How often, how early and how widely each distinct n-gram occurs."""
    first, last = grams.sentences[grams.firsts], grams.sentences[grams.firsts + grams.counts - 1]
    early = np.bincount(grams.numbers, 1 / np.sqrt(1 + grams.sentences), len(grams.keys))
    rates = 100 * grams.counts / max(len(grams.places), 1)
    logs = np.log([grams.counts, 1 + first, early, rates]) / 2
    return np.concatenate([logs, np.array([first, last]) / len(grams.sizes)]).T.astype(np.float32)


def _rows(table: Tensor, numbers: np.ndarray) -> Tensor:
    return table.index_select(0, send(numbers, table.device))


def _rows_of_pairs(table: Tensor, lefts: np.ndarray, rights: np.ndarray) -> Tensor:
    """The first half of the row of each left plus the second half of that of its right: a linear map of the pair."""
    halves = table.view(2 * len(table), table.shape[1] // 2)
    return _rows(halves, 2 * lefts) + _rows(halves, 2 * rights + 1)

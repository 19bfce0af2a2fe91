"""The network that predicts which of a document's words and bigrams its summary has, and the tables that it reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.data.featurizer import Features, VocabularyFeaturizer
from summkit.data.shard import Shard
from summkit.extractive.methods.gains import mention_weights
from summkit.extractive.methods.grams import Grams
from summkit.extractive.sentence_batch import PADDING, UNKNOWN, distinct_ids
from summkit.extractive.stems import Stems
from summkit.runtime.devices.collating import padded
from summkit.runtime.devices.row_sums import RowSums

CANDIDATES = "candidates"  # The feature by which a row asks only for the bigrams of some sentences.
_GRAM_FIGURES = 6
_ABSENT_BIGRAMS = 1000


@dataclass(frozen=True)
class OrderTables:
    """Holds a batch's n-grams of one order, end to end."""

    grams: list[Grams]
    pooled: RowSums  # From the occurrences to each distinct n-gram's first and, below those, the sum of each one's.
    figures: Tensor
    shares: Tensor  # The logarithm of each one's share of a summary, as the default method expects it.
    # The rest have an entry for each occurrence, as in `Grams`. The last two are for the loss.
    numbers: Tensor
    copies: Tensor
    found: Tensor
    weights: Tensor


@dataclass(frozen=True)
class GramTables:
    """Holds what the predictor reads of a batch. None of it depends on the weights, so the host makes it."""

    words: Tensor
    tokens: RowSums  # Each stem, from three rows for each of `words`, followed by a row for each padded sentence.
    places: Tensor  # How far each stem is from its sentence's start and end.
    pairs: RowSums  # The two stems of each bigram's occurrences.
    members: RowSums  # Each distinct bigram, from two rows for each unigram.
    orders: list[OrderTables]
    summary_lengths: Tensor
    summary_words: int


class GramPredictor(nn.Module):
    """Reads each word in its sentence, pools the occurrences of each n-gram, and predicts its count in the summary.

    Its time goes into passes over tables with a row for each word of the batch, so it works in place where it can.
    """

    def __init__(self, embedding: nn.Embedding, state_size: int, size: int, dropout: float) -> None:
        super().__init__()
        self.size = size
        self.embed = embedding.forward  # Not the module, whose weights the model itself stores.
        self.words = nn.Linear(embedding.embedding_dim, 3 * size, bias=False)
        self.sentence = nn.Linear(state_size, size)
        self.place = nn.Linear(2, size, bias=False)
        self.pair = nn.Linear(size, 2 * size)
        self.unigram = nn.Linear(2 * size + _GRAM_FIGURES, size)
        self.bigram = nn.Linear(2 * size + _GRAM_FIGURES, size)
        self.members = nn.Linear(size, 2 * size, bias=False)
        self.curves = nn.ModuleList(nn.Linear(size, 3) for _ in range(2))
        self.dropout = nn.Dropout(dropout)

    def forward(self, states: Tensor, tables: GramTables, log_words: Tensor | None = None) -> list[Tensor]:
        """Return, for each order, a logit for the k-th occurrence of each n-gram: that the summary has k of them.

        With `log_words`, it starts from the counts that the default method expects in a summary of that length.
        """
        ones, twos = tables.orders
        vectors = self.words(self.dropout(self.embed(tables.words))).view(-1, self.size)
        tokens = tables.tokens(torch.cat([vectors, self.sentence(states).flatten(0, 1)]))
        tokens = tokens.addmm_(tables.places, self.place.weight.T).relu_()
        words = self._pooled(self.unigram, tokens, ones, self.unigram.bias)

        # Each of these layers has a half for the first word and a half for the second, whose results are added.
        both = torch.cat(self.pair.weight.chunk(2), dim=1), self.pair.bias.view(2, -1).sum(0)
        pairs = functional.linear(tables.pairs(tokens).view(-1, 2 * self.size), *both).relu_()
        members = tables.members(self.members(words).view(-1, self.size))
        phrases = self._pooled(self.bigram, pairs, twos, members.add_(self.bigram.bias))

        logits = []
        for order, grams, curve in zip(tables.orders, (words, phrases), self.curves, strict=True):
            first, *falls = torch.addmm(curve.bias[:, None], curve.weight, self.dropout(grams).T)  # type: ignore
            if log_words is not None:
                first = first + order.shares + log_words + (2 if order is ones else 1)
            first, by_log, by_count = (
                each.gather(0, order.numbers) for each in (first, *map(functional.softplus, falls))
            )
            logits.append(first - 2 - 2 * by_log * order.copies.log1p() - by_count * order.copies / 8)
        return logits

    def _pooled(self, layer: nn.Linear, occurrences: Tensor, order: OrderTables, start: Tensor) -> Tensor:
        """Apply the layer to each n-gram's first occurrence, the sum of all, and its figures, and add `start`."""
        firsts, sums = order.pooled(occurrences).view(2, len(order.figures), self.size)
        of_first, of_sum, of_figures = layer.weight.T.split([self.size, self.size, _GRAM_FIGURES])
        return start.addmm(order.figures, of_figures).addmm_(firsts, of_first).addmm_(sums.log1p(), of_sum).relu_()


class Neighbours(VocabularyFeaturizer):
    """Gives, for each stem, the ids of the token before it, of its own word, and of the token after it."""

    name = "neighbours"

    def __call__(self, shard: Shard) -> Iterator[Features]:
        table = self.vocabulary.ids(shard.words, UNKNOWN).astype(np.min_scalar_type(len(self.vocabulary)))
        is_word = shard.is_word
        for source in shard.sources:
            tokens = source.first(self.max_sentences).tokens
            ids, places = np.pad(table[tokens], 1, constant_values=PADDING), np.flatnonzero(is_word[tokens])
            yield {"neighbours": np.stack([ids[places + offset] for offset in range(3)], axis=1).ravel()}


def gram_tables(rows: Sequence[Features], trained: bool) -> GramTables:
    lengths = padded([row["stem_lengths"] for row in rows], 0)[0].numpy()
    owners = np.repeat(np.arange(lengths.size), lengths.ravel())
    after = lengths.cumsum()[owners] - np.arange(len(owners))
    places = np.log(np.stack([lengths.ravel()[owners] - after + 1, after], axis=1), dtype=np.float32) / 2 - 1
    words, ids = distinct_ids(np.concatenate([row["neighbours"] for row in rows]))
    slots = [*(3 * ids[slot::3] + slot for slot in range(3)), 3 * len(words) + owners]

    starts = np.cumsum([0, *lengths.sum(1)])
    ones, word_places, _ = _order_tables(rows, 1, starts, trained)
    twos, pair_places, firsts = _order_tables(rows, 2, starts, trained)
    word_at = np.empty(len(word_places), dtype=np.int64)
    word_at[word_places] = ones.numbers.numpy()
    sizes = np.array([len(row["summary_stems"]) for row in rows], dtype=np.float32)
    return GramTables(
        torch.from_numpy(words),
        RowSums.across(slots, 3 * len(words) + lengths.size, trained),
        torch.from_numpy(places),
        RowSums.across([np.stack([pair_places, pair_places + 1], axis=1).ravel()], len(owners), trained),
        RowSums.across([2 * word_at[firsts], 2 * word_at[firsts + 1] + 1], 2 * len(ones.figures), trained),
        [ones, twos],
        torch.from_numpy(sizes),
        int(sizes.sum()),
    )


def _order_tables(
    rows: Sequence[Features], order: int, starts: np.ndarray, trained: bool
) -> tuple[OrderTables, np.ndarray, np.ndarray]:
    """Join the documents, which begin at `starts`. Also return where all occurrences, and the first ones, begin."""
    grams, found, weights = zip(*(_targets(row, order, trained) for row in rows), strict=True)
    places = np.concatenate([each.places + start for each, start in zip(grams, starts, strict=False)])
    counts = np.concatenate([each.counts for each in grams])
    firsts, numbers = np.cumsum(counts) - counts, np.repeat(np.arange(len(counts)), counts)
    # Words are pooled from a table in the text's order, and bigrams from one that is already grouped.
    sources = places if order == 1 else np.arange(len(places))
    pooled = RowSums.of(np.r_[sources[firsts], sources], np.r_[np.ones_like(counts), counts], len(places), trained)
    copies = (np.arange(len(places)) - firsts[numbers]).astype(np.float32)
    figures, shares = (np.concatenate(list(map(measure, grams))) for measure in (_figures, _log_shares))
    tables = figures, shares, numbers, copies, np.concatenate(found), np.concatenate(weights)
    return OrderTables(list(grams), pooled, *map(torch.from_numpy, tables)), places, places[firsts]


def _targets(row: Features, order: int, trained: bool) -> tuple[Grams, np.ndarray, np.ndarray]:
    """Return a document's n-grams, whether the summary has each occurrence, and how many it stands for.

    A summary lacks nearly all of a long document's bigrams. In training, every k-th of those stands for k.
    """
    grams = Grams.of(Stems.source(row), order)
    if order > 1 and CANDIDATES in row:
        grams = grams.only(np.bincount(grams.numbers[row[CANDIDATES][grams.sentences]], minlength=len(grams.keys)) > 0)
    found = grams.matched(Grams.of(Stems.summary(row), order))
    stride = len(grams.keys) // _ABSENT_BIGRAMS if trained and order > 1 else 1
    if stride < 2:
        return grams, found, np.ones(len(found), dtype=np.float32)
    present = found[grams.firsts]
    kept = present | ((np.arange(len(present)) + len(found)) % stride == 0)
    weights = np.where(present[kept], 1, stride).astype(np.float32).repeat(grams.counts[kept])
    return grams.only(kept), found[kept[grams.numbers]], weights


def _log_shares(grams: Grams) -> np.ndarray:
    weights = mention_weights(len(grams.sizes))
    mentions = np.bincount(grams.numbers, weights[grams.sentences], len(grams.keys))
    return np.log(mentions / max(weights @ grams.sizes, 1), dtype=np.float32)


def _figures(grams: Grams) -> np.ndarray:
    """Measure how often, how early and how widely each distinct n-gram occurs."""
    first, last = grams.sentences[grams.firsts], grams.sentences[grams.firsts + grams.counts - 1]
    earliness = 1 / np.sqrt(1 + np.arange(len(grams.sizes)))
    early = np.bincount(grams.numbers, earliness[grams.sentences], len(grams.keys))
    rates = grams.counts * (100 / max(grams.sizes.sum(), 1))
    figures = np.array([grams.counts, 1 + first, early, rates, first, last], dtype=np.float32)
    figures[:4] = np.log(figures[:4]) / 2
    figures[4:] /= len(grams.sizes)
    return figures.T

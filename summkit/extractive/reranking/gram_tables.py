"""What the gram predictor reads of a batch. None of it depends on the weights, so it is made on the host."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from summkit.data.featurizer import Features, VocabularyFeaturizer
from summkit.data.shard import Shard
from summkit.extractive.methods.extract_search import ORDERS
from summkit.extractive.methods.grams import Grams
from summkit.extractive.sentence_batch import distinct_ids
from summkit.extractive.stems import Stems
from summkit.extractive.word_ids import PADDING, UNKNOWN
from summkit.runtime.devices.collating import padded
from summkit.runtime.devices.row_sums import RowSums

PLACE_FIGURES = 2
GRAM_FIGURES = 6
CANDIDATES = "candidates"
"""The feature by which a row asks only for the bigrams of some sentences."""
_ABSENT_BIGRAMS = 1000


class Neighbours(VocabularyFeaturizer):
    """For each stem, the ids of the token before it, of its own word, and of the token after it."""

    name = "neighbours"

    def __call__(self, shard: Shard) -> Iterator[Features]:
        table = self.vocabulary.ids(shard.words, UNKNOWN).astype(np.min_scalar_type(len(self.vocabulary)))
        is_word = shard.is_word
        for source in shard.sources:
            tokens = source.first(self.max_sentences).tokens
            ids, places = np.pad(table[tokens], 1, constant_values=PADDING), np.flatnonzero(is_word[tokens])
            yield {"neighbours": np.stack([ids[places + offset] for offset in range(3)], axis=1).ravel()}


@dataclass(frozen=True)
class OrderTables:
    """The n-grams of one order, the batch's end to end."""

    grams: list[Grams]
    pooled: RowSums
    """From the occurrences: each distinct n-gram's first, and below those the sum of each one's."""
    figures: Tensor
    numbers: Tensor
    copies: Tensor
    found: Tensor
    weights: Tensor
    """These four have an entry for each occurrence, as in `Grams`. The last two are for the loss."""


@dataclass(frozen=True)
class GramTables:
    words: Tensor
    tokens: RowSums
    """Each stem, from three rows for each of `words`, followed by a row for each padded sentence."""
    places: Tensor
    pairs: RowSums
    members: RowSums
    """The two stems of each bigram's occurrences. And each distinct bigram, from two rows for each unigram."""
    orders: list[OrderTables]
    summary_lengths: Tensor
    summary_words: int


def gram_tables(rows: Sequence[Features], trained: bool) -> GramTables:
    lengths = padded([row["stem_lengths"] for row in rows], 0)[0].numpy()
    owners = np.repeat(np.arange(lengths.size), lengths.ravel())
    after = lengths.cumsum()[owners] - np.arange(len(owners))
    places = np.log(np.stack([lengths.ravel()[owners] - after + 1, after], axis=1), dtype=np.float32) / 2 - 1
    words, ids = distinct_ids(np.concatenate([row["neighbours"] for row in rows]))
    slots = [*(3 * ids[slot::3] + slot for slot in range(3)), 3 * len(words) + owners]

    summaries, starts = list(map(Stems.summary, rows)), np.cumsum([0, *lengths.sum(1)])
    ones, twos = (_Joined(rows, order, starts, trained) for order in ORDERS)
    word_at = np.empty_like(ones.numbers)
    word_at[ones.places] = ones.numbers
    firsts = twos.places[twos.firsts]
    sizes = np.array([len(summary.tokens) for summary in summaries], dtype=np.float32)
    return GramTables(
        torch.from_numpy(words),
        RowSums.across(slots, 3 * len(words) + lengths.size, trained),
        torch.from_numpy(places),
        RowSums.across([np.stack([twos.places, twos.places + 1], axis=1).ravel()], len(owners), trained),
        RowSums.across([2 * word_at[firsts], 2 * word_at[firsts + 1] + 1], 2 * len(ones.firsts), trained),
        [ones.tables(ones.places, trained), twos.tables(np.arange(len(twos.places)), trained)],
        torch.from_numpy(sizes),
        int(sizes.sum()),
    )


class _Joined:
    """The n-grams of a batch, end to end. `starts` is each document's first token."""

    def __init__(self, rows: Sequence[Features], order: int, starts: np.ndarray, trained: bool) -> None:
        grams, found, weights = zip(*(_targets(row, order, trained) for row in rows), strict=True)
        self.grams, self.found, self.weights = list(grams), np.concatenate(found), np.concatenate(weights)
        self.places = np.concatenate([each.places + start for each, start in zip(grams, starts, strict=False)])
        self.counts = np.concatenate([each.counts for each in grams])
        self.firsts = np.cumsum(self.counts) - self.counts
        self.numbers = np.repeat(np.arange(len(self.counts)), self.counts)

    def tables(self, rows: np.ndarray, trained: bool) -> OrderTables:
        """`rows` is where each occurrence is in the table that is pooled."""
        sources = np.concatenate([rows[self.firsts], rows])
        pooled = RowSums.of(sources, np.concatenate([np.ones_like(self.counts), self.counts]), len(rows), trained)
        copies = (np.arange(len(rows)) - self.firsts[self.numbers]).astype(np.float32)
        figures = np.concatenate(list(map(_figures, self.grams)))
        tables = figures, self.numbers, copies, self.found, self.weights
        return OrderTables(self.grams, pooled, *map(torch.from_numpy, tables))


def _targets(row: Features, order: int, trained: bool) -> tuple[Grams, np.ndarray, np.ndarray]:
    """A document's n-grams, whether the summary has each occurrence, and how many it stands for.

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


def _figures(grams: Grams) -> np.ndarray:
    """How often, how early and how widely each distinct n-gram occurs."""
    first, last = grams.sentences[grams.firsts], grams.sentences[grams.firsts + grams.counts - 1]
    earliness = 1 / np.sqrt(1 + np.arange(len(grams.sizes)))
    early = np.bincount(grams.numbers, earliness[grams.sentences], len(grams.keys))
    rates = grams.counts * (100 / max(grams.sizes.sum(), 1))
    figures = np.array([grams.counts, 1 + first, early, rates, first, last], dtype=np.float32)
    figures[:4] = np.log(figures[:4]) / 2
    figures[4:] /= len(grams.sizes)
    return figures.T

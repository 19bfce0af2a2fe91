"""Rerankers, which judge whole extracts after the extractor has ranked single sentences."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Component, Count, Fraction
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.extractive.encoded import Encoded, mean_state
from summkit.extractive.gram_predictor import CANDIDATES, GramPredictor, GramTables, Neighbours, gram_tables
from summkit.extractive.methods.extract_search import ORDERS, ExtractSearch, Overlap, Room
from summkit.extractive.stems import Stems
from summkit.runtime.devices.collating import collated
from summkit.runtime.devices.hardware import full_precision
from summkit.summarizer import Length
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.terms import Term, Terms
from summkit.text import Candidates
from summkit.text.vocabulary import Vocabulary


@dataclass(frozen=True)
class RerankerInputs:
    """Gives a reranker the model's own vocabulary and word vectors, and the width of the sentences' states."""

    vocabulary: Vocabulary
    embedding: nn.Embedding
    hidden_size: int


class Reranker(Component, nn.Module, ABC):
    """Trains beside the extractor in every stage, and revises each ranking. Its constructor takes `RerankerInputs`.

    Examples:
        >>> Reranker.by_name("expected_rouge")(RerankerInputs(Vocabulary(["a"]), nn.Embedding(1, 4), 8)).candidates
        64
    """

    kind = "reranker"

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """Return the featurizers of what it reads from the rows. When summarizing, references are empty."""
        return []

    def initialize(self, corpus: Corpus) -> None:
        """Set the weights that start from the data."""

    @abstractmethod
    def terms(self, encoded: Encoded) -> Terms:
        """Return its losses, under names of its own."""

    @abstractmethod
    def rerank(
        self, encoded: Encoded, rankings: Sequence[Ranking], documents: Sequence[Candidates], length: Length
    ) -> list[Ranking]:
        """Return a new ranking for each of the extractor's `rankings`, which cover the sentences that were read."""


@Reranker.register("expected_rouge")
class ExpectedRouge(Reranker):
    """Predicts the reference's words, bigrams and length, and searches the extractor's best `candidates` sentences.

    Like MatchSum (Zhong et al. 2020) it judges whole extracts, but as sums over n-grams, so thousands cost little.
    With `prior`, its predictions start from the default method's.
    """

    def __init__(
        self,
        inputs: RerankerInputs,
        *,
        candidates: Count = 64,
        bigram_weight: Fraction = 0.5,
        hidden_size: Count = 64,
        dropout: Fraction = 0.0,
        prior: bool = False,
    ) -> None:
        super().__init__()
        self.vocabulary = inputs.vocabulary
        self.candidates = candidates
        self.prior = prior
        self.weights = (1 - bigram_weight, bigram_weight)
        self.predictor = GramPredictor(inputs.embedding, inputs.hidden_size, hidden_size, dropout)
        self.length = nn.Linear(inputs.hidden_size, 1)
        nn.init.zeros_(self.length.weight)

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [Stems(max_sentences), Neighbours(self.vocabulary, max_sentences)]

    def initialize(self, corpus: Corpus) -> None:
        totals = corpus.totals["train"]
        nn.init.constant_(self.length.bias, math.log1p(totals["summary_words"] / totals["documents"]))

    def terms(self, encoded: Encoded) -> Terms:
        # Validation goes on to rerank the same batch.
        tables, logits, log_lengths = encoded.computed[self] = self._predict(encoded, encoded.rows)
        errors = log_lengths - tables.summary_lengths.log1p()
        terms = {"summary_length": Term(errors.square().sum(), len(errors), weight=1)}
        for name, order, predicted in zip(("unigrams", "bigrams"), tables.orders, logits, strict=True):
            loss = functional.binary_cross_entropy_with_logits(
                predicted, order.found.float(), order.weights, reduction="sum"
            )
            terms[name] = Term(loss, float(tables.summary_words), weight=1)
        return terms

    def rerank(
        self, encoded: Encoded, rankings: Sequence[Ranking], documents: Sequence[Candidates], length: Length
    ) -> list[Ranking]:
        rooms = [self._room(*each, length) for each in zip(documents, rankings, encoded.rows, strict=True)]
        # Only its candidates' bigrams can decide a readable extract. A sentence's score then leaves the rest out.
        rows = [
            row | {CANDIDATES: np.isfinite(room.costs)} if room.checks else row
            for row, room in zip(encoded.rows, rooms, strict=True)
        ]
        tables, logits, log_lengths = encoded.computed.get(self) or self._predict(encoded, rows)
        overlaps = []
        for order, weight, joined, predicted in zip(ORDERS, self.weights, tables.orders, logits, strict=True):
            ends = np.cumsum([len(each.places) for each in joined.grams])
            chances = np.split(predicted.sigmoid().cpu().numpy(), ends)
            sizes = (log_lengths.exp() - order).clamp(min=0).tolist()
            overlaps.append([Overlap.of(*each, weight) for each in zip(joined.grams, chances, sizes, strict=False)])
        searches = map(ExtractSearch, zip(*overlaps, strict=True))
        return [each.ranking(each.within(room).best(room)) for each, room in zip(searches, rooms, strict=True)]

    def _room(self, document: Candidates, ranking: Ranking, row: Features, length: Length) -> Room:
        best = ranking.order
        if document.request and document.outline:  # A request may have barred most of the best.
            best = [index for index in best if document.eligible[index]]
        return Room.of(document, length, best[: self.candidates], len(row["stem_lengths"]))

    def _predict(self, encoded: Encoded, rows: Sequence[Features]) -> tuple[GramTables, list[Tensor], Tensor]:
        """Return the n-grams, their logits, and log(1 + words) of each summary."""
        device, states = encoded.mask.device, encoded.states.float()
        tables = collated(gram_tables, rows, device, torch.is_grad_enabled())
        with full_precision(device):
            logits = self.predictor(states, tables, self.length.bias.detach() if self.prior else None)
            return tables, logits, self.length(mean_state(states, encoded.mask))[:, 0]

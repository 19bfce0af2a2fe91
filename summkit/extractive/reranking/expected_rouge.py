"""Choosing the whole extract whose ROUGE is expected to be highest."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Count, Fraction
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.extractive.encoded import Encoded, mean_state
from summkit.extractive.methods.extract_search import ORDERS, ExtractSearch, Overlap, PassageRoom, Room
from summkit.extractive.reranker import Reranker, RerankerInputs
from summkit.extractive.reranking.gram_predictor import GramPredictor
from summkit.extractive.reranking.gram_tables import CANDIDATES, GramTables, Neighbours, gram_tables
from summkit.extractive.stems import Stems
from summkit.runtime.devices.collating import collated
from summkit.runtime.devices.hardware import full_precision
from summkit.summarizer import Length
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.terms import Term, Terms
from summkit.text import Candidates


@Reranker.register("expected_rouge")
class ExpectedRouge(Reranker):
    """Predicts the reference's words, bigrams and length, and searches the extractor's best `candidates` sentences.

    Like MatchSum (Zhong et al. 2020) it judges whole extracts, but as sums over n-grams, so thousands cost little.
    """

    def __init__(
        self,
        inputs: RerankerInputs,
        *,
        candidates: Count = 64,
        bigram_weight: Fraction = 0.5,
        hidden_size: Count = 64,
        dropout: Fraction = 0.0,
    ) -> None:
        super().__init__()
        self.vocabulary = inputs.vocabulary
        self.candidates = candidates
        self.weights = (1 - bigram_weight, bigram_weight)
        self.predictor = GramPredictor(inputs, hidden_size, dropout)
        self.length = nn.Linear(inputs.hidden_size, 1)
        nn.init.zeros_(self.length.weight)

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [Stems(max_sentences), Neighbours(self.vocabulary, max_sentences)]

    def initialize(self, corpus: Corpus) -> None:
        totals = corpus.totals["train"]
        nn.init.constant_(self.length.bias, math.log1p(totals["summary_words"] / totals["documents"]))

    def terms(self, encoded: Encoded) -> Terms:
        # Validation goes on to rerank the same batch.
        tables, logits, log_lengths = encoded._derived[self] = self._predict(encoded, encoded.rows)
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
        # Only its candidates' bigrams can decide a passage. A sentence's own score then leaves the others out.
        rows = [
            row | {CANDIDATES: np.isfinite(room.costs)} if isinstance(room, PassageRoom) else row
            for row, room in zip(encoded.rows, rooms, strict=True)
        ]
        tables, logits, log_lengths = encoded._derived.get(self) or self._predict(encoded, rows)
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
        if document.request and document.outline:  # It may have barred most of the best.
            best = [index for index in best if document.eligible[index]]
        return Room.of(document, length, best[: self.candidates], len(row["stem_lengths"]))

    def _predict(self, encoded: Encoded, rows: Sequence[Features]) -> tuple[GramTables, list[Tensor], Tensor]:
        """The n-grams, their logits, and log(1 + words) of each summary."""
        device, states = encoded.mask.device, encoded.states.float()
        tables = collated(gram_tables, rows, device, torch.is_grad_enabled())
        with full_precision(device):
            return tables, self.predictor(states, tables), self.length(mean_state(states, encoded.mask))[:, 0]

"""Choosing the whole extract whose ROUGE is expected to be highest."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Count, Fraction
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Featurizer
from summkit.extractive.encoded import Encoded, mean_state
from summkit.extractive.reranker import Reranker, RerankerInputs
from summkit.extractive.reranking.gram_predictor import GramPredictor, Neighbours
from summkit.extractive.stems import Stems
from summkit.methods.extract_search import ORDERS, ExtractSearch, Overlap, Room
from summkit.methods.grams import Grams
from summkit.runtime.hardware import send
from summkit.summarizer import Length
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.terms import Term, Terms
from summkit.text import Document
from summkit.text.body import Body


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
        grams, logits, log_lengths = self._predict(encoded)
        device, summaries = log_lengths.device, list(map(Stems.summary, encoded.rows))
        lengths = np.array([len(summary.tokens) for summary in summaries], dtype=np.float32)
        errors = log_lengths - send(lengths, device).log1p()
        terms = {"summary_length": Term(errors.square().sum(), len(lengths), weight=1)}
        for name, order, sources, predicted in zip(("unigrams", "bigrams"), ORDERS, grams, logits, strict=True):
            pairs = zip(sources, summaries, strict=True)
            found = np.concatenate([source.matched(Grams.of(summary, order)) for source, summary in pairs])
            loss = functional.binary_cross_entropy_with_logits(predicted, send(found, device).float(), reduction="sum")
            terms[name] = Term(loss, float(lengths.sum()), weight=1)
        return terms

    def rerank(
        self, encoded: Encoded, rankings: Sequence[Ranking], documents: Sequence[Document], length: Length
    ) -> list[Ranking]:
        grams, logits, log_lengths = self._predict(encoded)
        overlaps = []
        for order, weight, sources, predicted in zip(ORDERS, self.weights, grams, logits, strict=True):
            chances = np.split(predicted.sigmoid().cpu().numpy(), np.cumsum([len(each.places) for each in sources]))
            sizes = (log_lengths.exp() - order).clamp(min=0).tolist()
            overlaps.append([Overlap(*each, weight) for each in zip(sources, chances, sizes, strict=False)])
        reranked = []
        for document, ranking, *both in zip(documents, rankings, *overlaps, strict=True):
            search = ExtractSearch(both)
            best = ranking.order
            if document.request and isinstance(document, Body):  # It may have barred most of the best.
                best = [index for index in best if document.candidates[index]]
            room = Room.of(document, length, best[: self.candidates], search.sentences)
            reranked.append(search.ranking(search.best(room)))
        return reranked

    def _predict(self, encoded: Encoded) -> tuple[list[list[Grams]], list[Tensor], Tensor]:
        """Each order's n-grams and their logits, and log(1 + words) of each summary."""
        grams = [[Grams.of(Stems.source(row), order) for row in encoded.rows] for order in ORDERS]
        with torch.autocast(encoded.mask.device.type, enabled=False):
            log_lengths = self.length(mean_state(encoded.states, encoded.mask).float())[:, 0]
        return grams, self.predictor(encoded, *grams), log_lengths

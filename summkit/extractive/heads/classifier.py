"""Scoring each sentence alone, as SummaRuNNer (Nallapati et al. 2017) and BertSum (Liu and Lapata 2019) do."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Count
from summkit.data.featurizer import Features, Featurizer
from summkit.extractive.encoded import Encoded
from summkit.extractive.extractor import STOP, Extractor
from summkit.extractive.methods.grams import Grams
from summkit.extractive.stems import Stems
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.terms import Term


@Extractor.register("classifier")
class Classifier(Extractor):
    """Gives each sentence its chance of being a label, and takes as many as those chances add up to.

    With `block_trigrams`, a sentence that shares three words in a row with a better one ranks after all that don't.
    """

    def __init__(self, input_size: int, *, hidden_size: Count = 64, block_trigrams: bool = True, **common: Any) -> None:
        super().__init__(input_size, **common)
        self.score = nn.Sequential(nn.Linear(input_size, hidden_size), nn.Tanh(), nn.Linear(hidden_size, 1))
        nn.init.constant_(self.score[2].bias, -3)  # type: ignore[arg-type]  # Few sentences are labels.
        self.block_trigrams = block_trigrams

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [Stems(max_sentences)] if self.block_trigrams else []

    def loss(self, encoded: Encoded, labels: Tensor) -> Term:
        logits = self.score(encoded.states)[..., 0].float()
        targets = (labels[..., None] == torch.arange(logits.shape[1], device=labels.device)).any(1)
        losses = functional.binary_cross_entropy_with_logits(logits, targets.float(), reduction="none")
        return Term((losses * encoded.mask).sum(), (labels != STOP).sum(), weight=1)

    @torch.no_grad()
    def rank(self, encoded: Encoded) -> list[Ranking]:
        chances = self.score(encoded.states)[..., 0].double().sigmoid().cpu().numpy()
        rankings = []
        for row, padded, size in zip(encoded.rows, chances, encoded.mask.sum(1).tolist(), strict=True):
            order = np.argsort(-padded[:size], kind="stable").tolist()
            count = int(np.clip(round(padded[:size].sum()), 1, self.max_picks))
            rankings.append(
                Ranking(_unblocked_first(order, row) if self.block_trigrams else order, padded[:size].tolist(), count)
            )
        return rankings


def _unblocked_first(order: list[int], row: Features) -> list[int]:
    grams = Grams.of(Stems.source(row), 3)
    by_sentence = np.split(grams.numbers[np.argsort(grams.places)], np.cumsum(grams.sizes))
    seen, free = np.zeros(len(grams.keys), dtype=bool), []
    for sentence in order:
        if not seen[by_sentence[sentence]].any():
            seen[by_sentence[sentence]] = True
            free.append(sentence)
    return list(dict.fromkeys([*free, *order]))

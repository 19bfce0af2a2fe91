"""Extractors, the networks that choose sentences from their states. The pointer has a file of its own."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Component, Count, NonNegative
from summkit.data.featurizer import Features, Featurizer
from summkit.extractive.encoded import Encoded
from summkit.extractive.methods.grams import Grams
from summkit.extractive.stems import Stems
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.terms import Term

STOP = -1  # Ends an extract, and pads it. As an index, it is the last of a step's actions.


class Extractor(Component, nn.Module, ABC):
    """Chooses up to `max_picks` sentences from their states, whose width is `input_size`.

    Examples:
        >>> encoded = Encoded(torch.ones(1, 3, 8), torch.ones(1, 3, dtype=torch.bool), rows=[{}])
        >>> Classifier(8, block_trigrams=False).rank(encoded)[0].count
        1
    """

    kind = "extractor"
    default_implementation = "pointer"

    def __init__(self, input_size: int, *, max_picks: Count = 8) -> None:
        super().__init__()
        self.max_picks = max_picks

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """Return the featurizers of what it reads from `encoded.rows`. When summarizing, references are empty."""
        return []

    @abstractmethod
    def loss(self, encoded: Encoded, labels: Tensor) -> Term:
        """Return the loss on `labels` (batch, steps): at most `max_picks` sentence numbers, then one `STOP` or more."""

    @abstractmethod
    def rank(self, encoded: Encoded) -> list[Ranking]:
        """Return a ranking of each document's sentences."""


class Policy(Extractor):
    """Picks one sentence at a time, so that actor-critic can train it.

    Extracts are (batch, rollouts, steps), each row padded with at least one `STOP`.
    """

    @abstractmethod
    def log_probs(self, encoded: Encoded, extracts: Tensor) -> Tensor:
        """Return each step's distribution, given the picks before it: (batch, rollouts, steps, sentences + 1)."""

    @abstractmethod
    def roll_out(self, encoded: Encoded, rollouts: int, sample: bool = True) -> Tensor:
        """Draw extracts, or take the likeliest action at each step."""

    def loss(self, encoded: Encoded, labels: Tensor) -> Term:
        extracts = labels[:, None]
        live = live_steps(extracts)
        return Term(-(taken(self.log_probs(encoded, extracts), extracts) * live).sum(), live.sum(), weight=1)


def live_steps(extracts: Tensor) -> Tensor:
    """Mark each pick, and the stop that follows them."""
    return (extracts == STOP).cumsum(-1) <= 1


def taken(log_probs: Tensor, extracts: Tensor) -> Tensor:
    """Return the log-probability of the action that each step took."""
    return log_probs.gather(-1, (extracts % log_probs.shape[-1])[..., None])[..., 0]


@Extractor.register("classifier")
class Classifier(Extractor):
    """Gives each sentence its chance of being a label, and takes as many as those chances add up to.

    It follows SummaRuNNer (Nallapati et al. 2017) and BertSum (Liu and Lapata 2019). With `block_trigrams`, a
    sentence that shares three words in a row with a better one ranks after all that don't. `surplus` is added to
    the chances' sum. With `picks`, it always takes that many.
    """

    def __init__(
        self,
        input_size: int,
        *,
        hidden_size: Count = 64,
        block_trigrams: bool = True,
        picks: Count | None = None,
        surplus: NonNegative = 0.0,
        **common: Any,
    ) -> None:
        super().__init__(input_size, **common)
        self.score = nn.Sequential(nn.Linear(input_size, hidden_size), nn.Tanh(), nn.Linear(hidden_size, 1))
        nn.init.constant_(self.score[2].bias, -3)  # type: ignore[arg-type]  # Few sentences are labels.
        self.block_trigrams = block_trigrams
        self.picks = picks
        self.surplus = surplus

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
        sizes = encoded.mask.sum(1).tolist()
        return [self._ranking(each[:size], row) for each, size, row in zip(chances, sizes, encoded.rows, strict=True)]

    def _ranking(self, chances: np.ndarray, row: Features) -> Ranking:
        order, unblocked = np.argsort(-chances, kind="stable").tolist(), []
        if self.block_trigrams:
            grams = Grams.of(Stems.source(row), 3)
            by_sentence = np.split(grams.numbers[np.argsort(grams.places)], np.cumsum(grams.sizes))
            seen = np.zeros(len(grams.keys), dtype=bool)
            for sentence in order:
                if not seen[by_sentence[sentence]].any():
                    seen[by_sentence[sentence]] = True
                    unblocked.append(sentence)
        count = min(self.picks or int(np.clip(round(chances.sum() + self.surplus), 1, self.max_picks)), len(order))
        return Ranking(list(dict.fromkeys([*unblocked, *order])), chances.tolist(), count)

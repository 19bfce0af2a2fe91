"""What the actor-critic stage pays for an extract."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cache
from typing import Any, ClassVar

import numpy as np

from summkit.config import Component, Fraction, NonNegative
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Sentences
from summkit.extractive.stems import Stems, rouge_l_table
from summkit.methods.extract_search import ExtractSearch


class Reward(Component, ABC):
    """Scores sampled extracts, step by step."""

    kind = "reward"
    default_implementation = "stepwise"
    model_type: ClassVar[str | None] = None
    """The summarizer that it needs, if not every extractor will do."""

    def attach(self, model: Any) -> None:
        """Called once, with the model in training."""

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """What `__call__` reads from a row, for a model that sees `max_sentences` sentences."""
        return [Stems(max_sentences)]

    @abstractmethod
    def __call__(self, row: Features, extracts: Sequence[Sequence[int]]) -> list[list[float]]:
        """For each extract of one document: a reward for each pick, then one for stopping."""


@Reward.register("stepwise")
class StepwiseRouge(Reward):
    """Pick t earns ROUGE-L F1 against reference sentence t; stopping earns the extract's ROUGE-1 F1.

    With `instalments`, each pick is paid its own change to that ROUGE-1 at once. An extract earns the same in
    total, but a late choice is no longer judged through the luck of the earlier ones.
    """

    def __init__(self, *, stop_weight: NonNegative = 1.0, instalments: bool = False) -> None:
        self.stop_weight = stop_weight
        self.instalments = instalments

    def __call__(self, row: Features, extracts: Sequence[Sequence[int]]) -> list[list[float]]:
        source, summary = Stems.source(row), Stems.summary(row)
        table = rouge_l_table(source, summary, "f1")
        rewards = []
        for picks in extracts:
            earned = np.zeros(len(picks) + 1)
            earned[: min(len(picks), len(table))] = [scores[pick] for scores, pick in zip(table, picks, strict=False)]
            so_far = self.stop_weight * _running_rouge_1(source, summary, picks)
            if self.instalments:
                earned[:-1] += np.diff(so_far, prepend=0)
            else:
                earned[-1] = so_far[-1]
            rewards.append(earned.tolist())
        return rewards


def _running_rouge_1(source: Sentences, summary: Sentences, picks: Sequence[int]) -> np.ndarray:
    """The extract's ROUGE-1 F1 after each pick."""
    wanted, ends = np.bincount(summary.tokens), np.cumsum(source.lengths)
    sentences = (source.tokens[ends[pick] - source.lengths[pick] : ends[pick]] for pick in picks)
    counts = np.cumsum([np.bincount(words, minlength=len(wanted))[: len(wanted)] for words in sentences], axis=0)
    sizes = np.cumsum(source.lengths[list(picks)]) + len(summary.tokens)
    return 2 * np.minimum(counts, wanted).sum(1) / np.maximum(sizes, 1)


@Reward.register("summary")
class SummaryRouge(Reward):
    """The whole extract's ROUGE-1 and ROUGE-2 F1, in a weighted mean. Each pick is paid its own change to that."""

    def __init__(self, *, bigram_weight: Fraction = 0.5) -> None:
        self.bigram_weight = bigram_weight

    def __call__(self, row: Features, extracts: Sequence[Sequence[int]]) -> list[list[float]]:
        search = ExtractSearch.against(Stems.source(row), Stems.summary(row), self.bigram_weight)
        adding = cache(search.adding)  # Rollouts share their starts.
        scores = ([adding(tuple(picks[:step]))[pick] for step, pick in enumerate(picks)] for picks in extracts)
        return [[*np.diff(so_far, prepend=0).tolist(), 0.0] for so_far in scores]

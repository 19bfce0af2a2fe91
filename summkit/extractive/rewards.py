"""What the actor-critic stage pays for an extract."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from summkit.config import Component, NonNegative
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Sentences, Shard
from summkit.extractive.features import rouge_l_table, stemmed
from summkit.metrics.rouge import f1


class Reward(Component, ABC):
    """Scores sampled extracts, step by step."""

    kind = "reward"
    default_implementation = "stepwise"

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """What `__call__` reads from a row, for a model that sees `max_sentences` sentences."""
        return [Stems(max_sentences)]

    @abstractmethod
    def __call__(self, row: Features, extracts: Sequence[Sequence[int]]) -> list[list[float]]:
        """For each extract of one document: a reward for each pick, then one for stopping."""


class Stems(Featurizer):
    """The stems of a document's sentences and of its summary, numbered from zero within the document."""

    name = "stems"

    def __init__(self, max_sentences: int) -> None:
        self.max_sentences = max_sentences

    def settings(self) -> Any:
        return self.max_sentences

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for source, summary in stemmed(shard, self.max_sentences):
            _, numbers = np.unique(np.concatenate([source.tokens, summary.tokens]), return_inverse=True)
            source_stems, summary_stems = np.split(numbers.astype(np.int32), [len(source.tokens)])
            yield {
                "stems": source_stems,
                "stem_lengths": source.lengths,
                "summary_stems": summary_stems,
                "summary_stem_lengths": summary.lengths,
            }


@Reward.register("stepwise")
class StepwiseRouge(Reward):
    """Pick t earns ROUGE-L F1 against reference sentence t; stopping earns the extract's ROUGE-1 F1."""

    def __init__(self, *, pick_weight: NonNegative = 1.0, stop_weight: NonNegative = 1.0) -> None:
        self.pick_weight = pick_weight
        self.stop_weight = stop_weight

    def __call__(self, row: Features, extracts: Sequence[Sequence[int]]) -> list[list[float]]:
        source = Sentences(row["stems"], row["stem_lengths"])
        summary = Sentences(row["summary_stems"], row["summary_stem_lengths"])
        table = rouge_l_table(source, summary, "f1")
        wanted = np.bincount(summary.tokens)
        ends = np.cumsum(source.lengths)
        rewards = []
        for picks in extracts:
            steps = [table[step, pick] if step < len(table) else 0.0 for step, pick in enumerate(picks)]
            words = np.concatenate([source.tokens[ends[pick] - source.lengths[pick] : ends[pick]] for pick in picks])
            hits = np.minimum(np.bincount(words, minlength=len(wanted))[: len(wanted)], wanted).sum()
            stop = f1(hits, len(words), len(summary.tokens))
            rewards.append([*(self.pick_weight * step for step in steps), self.stop_weight * stop])
        return rewards

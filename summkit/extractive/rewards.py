"""The rewards that the actor-critic stage pays for an extract."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
import torch
from torch import Tensor

from summkit.config import Component, Fraction, NonNegative
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Sentences
from summkit.extractive.extractor import STOP, live_steps
from summkit.extractive.methods.grams import gram_keys
from summkit.extractive.stems import Stems, count_actions, rouge_l_table
from summkit.runtime.devices.collating import collated, padded
from summkit.runtime.devices.hardware import send


class Reward(Component, ABC):
    """Scores sampled extracts, step by step. `model_type` names the summarizer that it needs, if not any will do.

    Examples:
        >>> class Brevity(Reward):
        ...     def __call__(self, row, extracts):
        ...         return [[-0.1] * len(picks) + [1.0] for picks in extracts]
    """

    kind = "reward"
    default_implementation = "stepwise"
    model_type: ClassVar[str | None] = None

    def attach(self, model: Any) -> None:
        """Take what it needs from the model in training. It is called once."""

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """Return the featurizers of what `__call__` reads, for a model that sees `max_sentences` sentences."""
        return [Stems(max_sentences)]

    @abstractmethod
    def __call__(self, row: Features, extracts: Sequence[Sequence[int]]) -> list[list[float]]:
        """Return, for each extract of one document, a reward for each pick and then one for stopping."""


class DeviceReward(Reward):
    """Scores a whole batch on the device, from tables that the host makes before any sentence is picked."""

    @abstractmethod
    def of_batch(self, rows: Sequence[Features], extracts: Tensor) -> Tensor:
        """Return rewards shaped like `extracts`, in double precision."""

    def __call__(self, row: Features, extracts: Sequence[Sequence[int]]) -> list[list[float]]:
        table, _ = padded([[*picks, STOP] for picks in extracts], STOP)
        earned = self.of_batch([row], table[None])[0].tolist()
        return [rewards[: len(picks) + 1] for rewards, picks in zip(earned, extracts, strict=True)]


def rewards_of(reward: Reward, rows: Sequence[Features], extracts: Tensor) -> Tensor:
    """Return rewards shaped like `extracts`, zero after each stop. A reward with its own `__call__` costs a wait."""
    if isinstance(reward, DeviceReward) and type(reward).__call__ is DeviceReward.__call__:
        return reward.of_batch(rows, extracts).float()
    rewards = np.zeros(extracts.shape, dtype=np.float32)
    for row, rollouts, table in zip(rows, extracts.tolist(), rewards, strict=True):
        for target, values in zip(table, reward(row, [picks[: picks.index(STOP)] for picks in rollouts]), strict=True):
            target[: len(values)] = values
    return send(rewards, extracts.device)


@Reward.register("stepwise")
class StepwiseRouge(DeviceReward):
    """Pick t earns ROUGE-L F1 against reference sentence t; stopping earns the extract's ROUGE-1 F1.

    With `instalments`, each pick is paid its own change to that ROUGE-1 at once. An extract earns the same in
    total, but a late choice is no longer judged through the luck of the earlier ones.
    """

    def __init__(self, *, stop_weight: NonNegative = 1.0, instalments: bool = False) -> None:
        self.stop_weight = stop_weight
        self.instalments = instalments

    def of_batch(self, rows: Sequence[Features], extracts: Tensor) -> Tensor:
        so_far = self.stop_weight * _running_rouge(rows, extracts, 1)
        stops = live_steps(extracts) & (extracts == STOP)
        return _stepwise_rouge_l(rows, extracts) + (_gains(so_far) if self.instalments else so_far * stops)


@Reward.register("summary")
class SummaryRouge(DeviceReward):
    """The whole extract's ROUGE-1 and ROUGE-2 F1, in a weighted mean. Each pick is paid its own change to that."""

    def __init__(self, *, bigram_weight: Fraction = 0.5) -> None:
        self.bigram_weight = bigram_weight

    def of_batch(self, rows: Sequence[Features], extracts: Tensor) -> Tensor:
        return _gains(_running_rouge(rows, extracts, 1).lerp(_running_rouge(rows, extracts, 2), self.bigram_weight))


def _gains(so_far: Tensor) -> Tensor:
    return so_far.diff(prepend=torch.zeros_like(so_far[..., :1]))


def _running_rouge(rows: Sequence[Features], extracts: Tensor, order: int) -> Tensor:
    """Return the ROUGE-`order` F1 of the picks up to each step: (batch, rollouts, steps)."""
    counts, sizes, wanted, reference_sizes = collated(_gram_counts, rows, extracts.device, order)
    documents = torch.arange(len(rows), device=extracts.device)[:, None, None]
    hits = counts[documents, extracts].cumsum(2).minimum(wanted[:, None, None]).sum(-1)
    both = sizes[documents, extracts].cumsum(2) + reference_sizes[:, None, None]
    return 2 * hits.double() / both.clamp(min=1)


def _stepwise_rouge_l(rows: Sequence[Features], extracts: Tensor) -> Tensor:
    """Return each pick's F1 against the reference sentence of the same number, if any: (batch, rollouts, steps)."""
    table = collated(_rouge_l_tables, rows, extracts.device)
    documents = torch.arange(len(rows), device=extracts.device)[:, None, None]
    steps = torch.arange(extracts.shape[2], device=extracts.device).clamp(max=table.shape[1] - 1)
    return table[documents, steps, extracts]


def _gram_counts(rows: Sequence[Features], order: int) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """Count each of the reference's n-grams, and all n-grams, first in each action and then in the reference."""
    whole = (Sentences(row["summary_stems"], np.array([len(row["summary_stems"])])) for row in rows)
    references = [np.unique(gram_keys(each, order)[0], return_counts=True) for each in whole]
    wanted, _ = padded([np.append(counts, 0) for _, counts in references], 0)
    counts = np.zeros((len(rows), count_actions(rows), wanted.shape[1]), dtype=np.int32)
    sizes = np.zeros(counts.shape[:2], dtype=np.int32)
    for row, (known, _), table, size in zip(rows, references, counts, sizes, strict=True):
        keys, _, sentences = gram_keys(Stems.source(row), order)
        columns = np.searchsorted(known, keys)
        found = np.append(known, -1)[columns] == keys
        np.add.at(table, (sentences[found], columns[found]), 1)
        size[:] = np.bincount(sentences, minlength=len(size))
    return torch.from_numpy(counts), torch.from_numpy(sizes), wanted, wanted.sum(1)


def _rouge_l_tables(rows: Sequence[Features]) -> Tensor:
    """Return (batch, reference sentences + 1, actions). The last row is for every step past the reference's end."""
    tables = np.zeros((len(rows), max(len(row["summary_stem_lengths"]) for row in rows) + 1, count_actions(rows)))
    for row, table in zip(rows, tables, strict=True):
        scores = rouge_l_table(Stems.source(row), Stems.summary(row), "f1")
        table[: scores.shape[0], : scores.shape[1]] = scores
    return torch.from_numpy(tables)

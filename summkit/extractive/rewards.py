"""What the actor-critic stage pays for an extract."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from torch import Tensor
from torch.nn import functional

from summkit.config import Component, Fraction, NonNegative
from summkit.data.featurizer import Features, Featurizer
from summkit.extractive.extract_scores import running_rouge, stepwise_rouge_l
from summkit.extractive.extractor import STOP, live_steps
from summkit.extractive.stems import Stems
from summkit.runtime.devices.collating import padded
from summkit.runtime.devices.hardware import send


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


class _BatchReward(Reward):
    """One that scores a whole batch on the device, from tables that are made ahead."""

    @abstractmethod
    def _of_batch(self, rows: Sequence[Features], extracts: Tensor) -> Tensor:
        """Shaped like `extracts`, in double precision."""

    def __call__(self, row: Features, extracts: Sequence[Sequence[int]]) -> list[list[float]]:
        table, _ = padded([[*picks, STOP] for picks in extracts], STOP)
        earned = self._of_batch([row], table[None])[0].tolist()
        return [rewards[: len(picks) + 1] for rewards, picks in zip(earned, extracts, strict=True)]


def rewards_of(reward: Reward, rows: Sequence[Features], extracts: Tensor) -> Tensor:
    """Shaped like `extracts`, and zero after each stop. For a reward with its own `__call__`, the host fetches them."""
    if isinstance(reward, _BatchReward) and type(reward).__call__ is _BatchReward.__call__:
        return reward._of_batch(rows, extracts).float()
    rewards = np.zeros(extracts.shape, dtype=np.float32)
    for row, rollouts, table in zip(rows, extracts.tolist(), rewards, strict=True):
        for target, values in zip(table, reward(row, [picks[: picks.index(STOP)] for picks in rollouts]), strict=True):
            target[: len(values)] = values
    return send(rewards, extracts.device)


@Reward.register("stepwise")
class StepwiseRouge(_BatchReward):
    """Pick t earns ROUGE-L F1 against reference sentence t; stopping earns the extract's ROUGE-1 F1.

    With `instalments`, each pick is paid its own change to that ROUGE-1 at once. An extract earns the same in
    total, but a late choice is no longer judged through the luck of the earlier ones.
    """

    def __init__(self, *, stop_weight: NonNegative = 1.0, instalments: bool = False) -> None:
        self.stop_weight = stop_weight
        self.instalments = instalments

    def _of_batch(self, rows: Sequence[Features], extracts: Tensor) -> Tensor:
        so_far = self.stop_weight * running_rouge(rows, extracts, 1)
        stops = live_steps(extracts) & (extracts == STOP)
        return stepwise_rouge_l(rows, extracts) + (_gains(so_far) if self.instalments else so_far * stops)


@Reward.register("summary")
class SummaryRouge(_BatchReward):
    """The whole extract's ROUGE-1 and ROUGE-2 F1, in a weighted mean. Each pick is paid its own change to that."""

    def __init__(self, *, bigram_weight: Fraction = 0.5) -> None:
        self.bigram_weight = bigram_weight

    def _of_batch(self, rows: Sequence[Features], extracts: Tensor) -> Tensor:
        return _gains(running_rouge(rows, extracts, 1).lerp(running_rouge(rows, extracts, 2), self.bigram_weight))


def _gains(so_far: Tensor) -> Tensor:
    return so_far - functional.pad(so_far[..., :-1], (1, 0))

"""The interface of the network that chooses sentences."""

from abc import ABC, abstractmethod

from torch import Tensor, nn

from summkit.config import Component, Count
from summkit.data.featurizer import Featurizer
from summkit.extractive.encoded import Encoded
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.terms import Term

STOP = -1
"""Ends an extract, and pads it. As an index, it is the last of a step's actions."""


class Extractor(Component, nn.Module, ABC):
    """Chooses sentences from their states."""

    kind = "extractor"
    default_implementation = "pointer"

    def __init__(self, input_size: int, *, max_picks: Count = 8) -> None:
        super().__init__()
        self.max_picks = max_picks

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        """What it reads from `encoded.rows`. When summarizing, their references are empty."""
        return []

    @abstractmethod
    def loss(self, encoded: Encoded, labels: Tensor) -> Term:
        """`labels` is (batch, steps): at most `max_picks` sentence numbers, then at least one `STOP`."""

    @abstractmethod
    def rank(self, encoded: Encoded) -> list[Ranking]: ...


class Policy(Extractor):
    """An extractor that picks one sentence at a time, which actor-critic can train.

    Extracts are (batch, rollouts, steps), each row padded with at least one `STOP`.
    """

    @abstractmethod
    def log_probs(self, encoded: Encoded, extracts: Tensor) -> Tensor:
        """(batch, rollouts, steps, sentences + 1): each step's distribution, given the picks before it."""

    @abstractmethod
    def roll_out(self, encoded: Encoded, rollouts: int, sample: bool = True) -> Tensor:
        """Draw extracts, or take the likeliest action at each step."""

    def loss(self, encoded: Encoded, labels: Tensor) -> Term:
        extracts = labels[:, None]
        live = live_steps(extracts)
        return Term(-(taken(self.log_probs(encoded, extracts), extracts) * live).sum(), live.sum(), weight=1)


def live_steps(extracts: Tensor) -> Tensor:
    """True at each pick and at the stop that follows them."""
    return (extracts == STOP).cumsum(-1) <= 1


def taken(log_probs: Tensor, extracts: Tensor) -> Tensor:
    """The log-probability of the action that each step took."""
    return log_probs.gather(-1, (extracts % log_probs.shape[-1])[..., None])[..., 0]

"""Losses and logged figures, kept as sums so that workers can add theirs together."""

from dataclasses import dataclass

from torch import Tensor


@dataclass(frozen=True)
class Term:
    """The mean `total / count`. The training loss is the sum of the terms' weighted means."""

    total: Tensor | float
    count: Tensor | float
    weight: float = 0.0  # Zero for a figure that is only logged.


Terms = dict[str, Term]

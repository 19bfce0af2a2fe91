"""Learning-rate schedules."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from summkit.config import Component, Count


class Schedule(Component, ABC):
    """Scales the learning rate. It keeps no state, so that a resumed run has nothing of it to restore.

    Examples:
        >>> Linear(warmup=0.1).scale(55, 100, [])
        0.5
    """

    kind = "schedule"
    default_implementation = "constant"

    @abstractmethod
    def scale(self, step: int, steps: int, improved: Sequence[bool]) -> float:
        """Return the rate's multiplier at `step` (from 0) of `steps`. `improved` has an item for each validation."""


@Schedule.register("constant")
class Constant(Schedule):
    """The optimizer's rate throughout."""

    def scale(self, step: int, steps: int, improved: Sequence[bool]) -> float:
        return 1.0


@Schedule.register("linear")
@dataclass(kw_only=True)
class Linear(Schedule):
    """Rises over the `warmup` share of the steps, then falls to zero."""

    warmup: Annotated[float, Field(ge=0, lt=1)] = 0.0

    def scale(self, step: int, steps: int, improved: Sequence[bool]) -> float:
        rise = int(self.warmup * steps)
        return (step + 1) / rise if step < rise else (steps - step) / (steps - rise)


@Schedule.register("plateau")
@dataclass(kw_only=True)
class Plateau(Schedule):
    """Multiplies the rate by `factor` after every `patience` validations in a row without improvement."""

    factor: Annotated[float, Field(gt=0, lt=1)] = 0.5
    patience: Count = 1

    def scale(self, step: int, steps: int, improved: Sequence[bool]) -> float:
        cuts = stale = 0
        for better in improved:
            stale = 0 if better else stale + 1
            if stale == self.patience:
                cuts, stale = cuts + 1, 0
        return self.factor**cuts

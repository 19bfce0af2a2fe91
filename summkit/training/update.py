"""One optimizer step."""

import math
from collections.abc import Sequence
from itertools import chain

import torch

from summkit.data.featurizer import Features
from summkit.errors import SummkitError
from summkit.training.stages import Stage, Step
from summkit.training.tally import Tally, as_table


class NotFiniteError(SummkitError):
    """Training diverged. The message names what was not finite."""


class Updater:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.groups = [group for group in stage.parameter_groups() if group]
        self.parameters = list(chain(*self.groups))
        self.optimizer = stage.optimizer.create(self.parameters)
        self.rates = [group["lr"] for group in self.optimizer.param_groups]

    def update(self, rows: Sequence[Features], step: Step, rate_scale: float, tally: Tally) -> None:
        hardware = self.stage.model.hardware
        with hardware.autocast():
            terms = self.stage.terms(rows, step)
        # Each worker divides by the whole batch's counts, so that their gradients add up to the batch's.
        table = step.group.sum(as_table(terms, hardware.device))
        counts = table[:, 1].clamp(min=1).float()
        parts = [
            term.weight * term.total / count for term, count in zip(terms.values(), counts, strict=True) if term.weight
        ]
        self.optimizer.zero_grad()
        torch.stack(parts).sum().backward()
        step.group.sum_gradients(self.parameters)
        norms = [float(torch.nn.utils.clip_grad_norm_(group, self.stage.clip_norm)) for group in self.groups]

        loss = 0.0
        for (name, term), (total, count) in zip(terms.items(), table.tolist(), strict=True):
            if not math.isfinite(total):
                raise NotFiniteError(f"the loss term '{name}' is {total}")
            tally.add(name, total, count)
            loss += term.weight * total / max(count, 1)
        if not all(map(math.isfinite, norms)):
            raise NotFiniteError("the gradient is not finite")
        tally.add("loss", loss)
        tally.add("gradient_norm", norms[0])
        tally.add("lr", self.rates[0] * rate_scale)

        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * rate_scale
        self.optimizer.step()

"""One optimizer step."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

import torch
from torch import Tensor

from summkit.data.batching import padded_batches
from summkit.data.featurizer import Features
from summkit.errors import SummkitError
from summkit.summarizer.terms import Terms
from summkit.training.stages import Stage, Step
from summkit.training.tally import Tally, as_table


class NotFiniteError(SummkitError):
    """Training diverged. The message names what was not finite."""


class Updater:
    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.groups = [group for group in stage.parameter_groups() if group]
        self.parameters = list(chain(*self.groups))
        scales = stage.model.rate_scales()
        plain = [parameter for parameter in self.parameters if parameter not in scales]
        self.optimizer = stage.optimizer.create(plain or [torch.zeros(1)])  # torch refuses none.
        for scale in sorted({scales[parameter] for parameter in self.parameters if parameter in scales}):
            scaled = [parameter for parameter in self.parameters if scales.get(parameter) == scale]
            self.optimizer.add_param_group({"params": scaled, "lr": scale * self.optimizer.defaults["lr"]})
        self.rates = [group["lr"] for group in self.optimizer.param_groups]

    def update(self, rows: Sequence[Features], step: Step, rate_scale: float, tally: Tally) -> None:
        terms, table = (self._accumulate if self.stage.micro_batch_size else self._backward)(rows, step)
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
        self.optimizer.zero_grad()  # Now, so that validation and checkpoints have the memory.

    def _backward(self, rows: Sequence[Features], step: Step) -> tuple[Terms, Tensor]:
        """Leave this worker's part of the batch's gradient. Returns its terms, and the whole batch's table."""
        terms, table = self._terms(rows, step)
        # Each worker divides by the whole batch's counts, so that their gradients add up to the batch's.
        table = step.group.sum(table)
        _weighted(terms, table[:, 1].clamp(min=1).float()).backward()
        return terms, table

    def _accumulate(self, rows: Sequence[Features], step: Step) -> tuple[Terms, Tensor]:
        """The same in several passes. The terms share one count, so the division can wait until it is known."""
        sizes, tables = list(map(self.stage.model.padded_size, rows)), []
        for group in padded_batches(sizes, (self.stage.micro_batch_size or len(rows)) * max(sizes)):
            terms, table = self._terms([rows[index] for index in group], step)
            _weighted(terms, [1.0] * len(terms)).backward()
            tables.append(table)
        table = step.group.sum(torch.stack(tables).sum(0))
        count = table[list(terms).index("task"), 1].clamp(min=1).float()
        for parameter in self.parameters:
            if parameter.grad is not None:
                parameter.grad /= count
        return terms, table

    def _terms(self, rows: Sequence[Features], step: Step) -> tuple[Terms, Tensor]:
        hardware = self.stage.model.hardware
        with hardware.autocast():
            terms = self.stage.terms(rows, step)
        return terms, as_table(terms, hardware.device)


def _weighted(terms: Terms, counts: Iterable[Any]) -> Tensor:
    pairs = zip(terms.values(), counts, strict=True)
    return torch.stack([term.weight * term.total / count for term, count in pairs if term.weight]).sum()

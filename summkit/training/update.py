"""One optimizer step, in which the host never waits for the device."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from itertools import chain
from typing import Any

import torch
from torch import Tensor, nn

from summkit.config.registry import is_built_in
from summkit.data.featurizer import Features
from summkit.runtime.devices.collating import Batch, Recipe, padded_batches
from summkit.runtime.errors import SummkitError
from summkit.summarizer.terms import Terms
from summkit.training.group import Group
from summkit.training.metrics_log import Figure, means
from summkit.training.stages import Stage, Step

Rows = Sequence[Features]


class NotFiniteError(SummkitError):
    """Training diverged. The message names what was not finite."""

    def __init__(self, message: str, steps_ago: int = 0) -> None:
        super().__init__(message)
        self.steps_ago = steps_ago


class _Objective(nn.Module):
    """DistributedDataParallel needs a module that has just the trained weights, and returns just the loss."""

    def __init__(self, parameters: Sequence[nn.Parameter]) -> None:
        super().__init__()
        self.trained = nn.ParameterList(parameters)

    def forward(self, loss: Callable[[], Tensor]) -> Tensor:
        return loss()


class Updater:
    def __init__(self, stage: Stage, group: Group = Group()) -> None:
        self.stage = stage
        self.device = stage.model.hardware.device
        self.groups = [each for each in stage.parameter_groups() if each]
        self.parameters = list(chain(*self.groups))
        self.objective: Any = group.replicated(_Objective(self.parameters))
        scales = stage.model.rate_scales()
        plain = [parameter for parameter in self.parameters if parameter not in scales]
        self.optimizer = stage.optimizer.create(plain or [torch.zeros(1)])  # torch refuses none.
        for scale in sorted({scales[parameter] for parameter in self.parameters if parameter in scales}):
            scaled = [parameter for parameter in self.parameters if scales.get(parameter) == scale]
            self.optimizer.add_param_group({"params": scaled, "lr": scale * self.optimizer.defaults["lr"]})
        self.rates = [each["lr"] for each in self.optimizer.param_groups]
        batch_norms = (each for each in stage.modules() if getattr(each, "track_running_stats", False))
        self._statistics = [buffer for each in batch_norms for buffer in each.buffers()]
        self._recipes: list[Recipe] = []
        self._unread: list[tuple[dict[str, float], Tensor, float]] = []
        """For each step: its terms' weights; their totals and counts, then the gradients' norms; and its rate."""

    def collate(self, rows: Rows) -> list[Rows]:
        """Return the batch of each pass of a step. Another thread can do this while earlier steps run."""
        parts: Iterable[Iterable[Features]] = [rows]
        if self.stage.micro_batch_size:
            sizes = list(map(self.stage.model.padded_size, rows))
            groups = padded_batches(sizes, self.stage.micro_batch_size * max(sizes))
            parts = ([rows[index] for index in group] for group in groups)
        # A plugin's stage or model may change its rows before it reads them, which tables made ahead would miss.
        if not is_built_in(self.stage, self.stage.model):
            return list(map(list, parts))
        return [Batch(part, self.device, self._recipes) for part in parts]

    def update(self, passes: Sequence[Rows], step: Step, rate_scale: float) -> None:
        weights, table = self._backward(passes, step)
        norms = [torch.nn.utils.clip_grad_norm_(group, self.stage.clip_norm).to(table) for group in self.groups]
        self._unread.append((weights, torch.cat([table.flatten(), torch.stack(norms)]), self.rates[0] * rate_scale))
        for group, rate in zip(self.optimizer.param_groups, self.rates, strict=True):
            group["lr"] = rate * rate_scale
        self.optimizer.step()
        self.optimizer.zero_grad()  # Now, so that validation and checkpoints have the memory.
        step.group.align(self._statistics)  # A checkpoint may follow any step, and holds only the leader's.

    def read(self) -> dict[str, float]:
        """Return the means of the steps since the last reading, or raise if one of them diverged."""
        unread, self._unread, figures = self._unread, [], list[Figure]()
        values = iter(torch.cat([numbers for _, numbers, _ in unread]).tolist() if unread else ())
        for steps_ago, (weights, _, rate) in zip(reversed(range(len(unread))), unread, strict=True):
            loss = 0.0
            for name, weight in weights.items():
                total, count = next(values), next(values)
                if not math.isfinite(total):
                    raise NotFiniteError(f"the loss term '{name}' is {total}", steps_ago)
                figures.append((name, total, count))
                loss += weight * total / max(count, 1)
            norms = [next(values) for _ in self.groups]
            if not all(map(math.isfinite, norms)):
                raise NotFiniteError("the gradient is not finite", steps_ago)
            figures += [("loss", loss, 1), ("gradient_norm", norms[0], 1), ("lr", rate, 1)]
        return means(figures)

    def _backward(self, passes: Sequence[Rows], step: Step) -> tuple[dict[str, float], Tensor]:
        """Compute the whole batch's gradient. Returns its terms' weights, and their totals and counts."""
        group, accumulating = step.group, bool(self.stage.micro_batch_size)
        weights, tables = dict[str, float](), list[Tensor]()

        def loss(rows: Rows) -> Tensor:
            with self.stage.model.hardware.autocast():
                terms = self.stage.terms(rows, step)
            weights.update((name, term.weight) for name, term in terms.items())
            tables.append(_as_table(terms, self.device))
            if accumulating:  # The terms share one count, so the division can wait until it is known.
                return _weighted(terms, [1.0] * len(terms)) * group.loss_scale
            # Each worker divides by the whole batch's counts, so that their gradients add up to the batch's.
            tables[0] = group.sum(tables[0])
            return _weighted(terms, tables[0][:, 1].clamp(min=1).float()) * group.loss_scale

        for rows in passes:
            with self.objective.no_sync() if group.size > 1 and rows is not passes[-1] else nullcontext():
                self.objective(lambda rows=rows: loss(rows)).backward()
        if not accumulating:
            return weights, tables[0]
        table = group.sum(torch.stack(tables).sum(0))
        count = table[list(weights).index("task"), 1].clamp(min=1).float()
        for parameter in self.parameters:
            if parameter.grad is not None:
                parameter.grad /= count
        return weights, table


def _as_table(terms: Terms, device: torch.device) -> Tensor:
    """Return each total and count without gradients, in the shape (terms, 2)."""
    values = (value for term in terms.values() for value in (term.total, term.count))
    # Unlike a copy, filling in a number on a GPU doesn't make the host wait.
    tensors = (value if isinstance(value, Tensor) else torch.full((), value, device=device) for value in values)
    return torch.stack([tensor.detach().double() for tensor in tensors]).view(-1, 2)


def _weighted(terms: Terms, counts: Iterable[Any]) -> Tensor:
    pairs = zip(terms.values(), counts, strict=True)
    return torch.stack([term.weight * term.total / count for term, count in pairs if term.weight]).sum()

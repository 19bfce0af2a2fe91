"""The processes that train one model together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import torch
import torch.distributed as dist
from torch import Tensor

T = TypeVar("T")


@dataclass(frozen=True)
class Group:
    """By default a single process, for which nothing here communicates."""

    rank: int = 0
    size: int = 1
    idle: bool = False
    """Whether this worker only goes through the motions of a step, and adds nothing to its sums."""

    @property
    def leads(self) -> bool:
        """The leader alone writes files and messages."""
        return self.rank == 0

    def share(self, batch: np.ndarray) -> tuple[np.ndarray, "Group"]:
        """This worker's rows of a global batch.

        A worker left without any borrows one and idles, so that all take part in the same exchanges.
        """
        rows = batch[self.rank :: self.size]
        return (rows, self) if len(rows) else (batch[:1], replace(self, idle=True))

    def sum(self, values: Tensor) -> Tensor:
        if self.size == 1:
            return values
        total = torch.zeros_like(values) if self.idle else values.detach().clone()
        dist.all_reduce(total)
        return total

    def any(self, flag: bool, device: torch.device) -> bool:
        return flag if self.size == 1 else bool(self.sum(torch.tensor(float(flag), device=device)))

    def sum_gradients(self, parameters: Sequence[Tensor]) -> None:
        """A parameter that no worker used keeps no gradient, as it would in a single process."""
        if self.size == 1:
            return
        used = parameters[0].new_tensor([parameter.grad is not None for parameter in parameters])
        gradients = [(torch.zeros_like(each) if each.grad is None else each.grad).flatten() for each in parameters]
        flat = torch.cat([used, *gradients])
        dist.all_reduce(flat.zero_() if self.idle else flat)
        used, *gradients = flat.split([len(used), *map(len, gradients)])
        for parameter, users, gradient in zip(parameters, used.tolist(), gradients, strict=True):
            parameter.grad = gradient.view_as(parameter) if users else None

    def align(self, tensors: Iterable[Tensor]) -> None:
        """Give every worker the leader's values."""
        if self.size > 1:
            for tensor in tensors:
                dist.broadcast(tensor.detach(), src=0)

    def gather(self, value: T) -> list[T]:
        """Every worker's value. It also makes each wait for the others."""
        if self.size == 1:
            return [value]
        values: list[Any] = [None] * self.size
        dist.all_gather_object(values, value)
        return values

"""The processes that train one model together."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any, TypeVar

import numpy as np
import torch
import torch.distributed as dist
from torch import Tensor, nn

T = TypeVar("T")

PATIENCE = timedelta(minutes=30)
"""How long a worker waits for the others."""


@dataclass(frozen=True)
class Group:
    """One worker's place among the others. The default is a single process, for which nothing here communicates."""

    rank: int = 0
    size: int = 1
    idle: bool = False
    """Whether this worker only goes through the motions of a step, and adds nothing to its sums."""

    @contextmanager
    def joined(self, store: dist.Store, device: torch.device, shared_cards: bool = False) -> Iterator["Group"]:
        """Connect to the others, whom `store` knows: by NCCL where each has its own GPU, and by Gloo otherwise."""
        if device.type == "cuda":
            torch.cuda.set_device(device)  # `gather` sends its values through the current card.
        backend = "nccl" if device.type == "cuda" and not shared_cards else "gloo"
        dist.init_process_group(backend, store=store, rank=self.rank, world_size=self.size, timeout=PATIENCE)
        yield self
        dist.destroy_process_group()  # Not after a failure, when it might wait for a worker that is gone.

    @property
    def leads(self) -> bool:
        """The leader alone writes files and messages."""
        return self.rank == 0

    def share(self, batch: np.ndarray) -> tuple[np.ndarray, "Group"]:
        """Return this worker's rows. One without any borrows a row and idles, so that it joins every exchange."""
        rows = batch[self.rank :: self.size]
        return (rows, self) if len(rows) else (batch[:1], replace(self, idle=True))

    def sum(self, values: Tensor) -> Tensor:
        if self.size == 1:
            return values
        total = torch.zeros_like(values) if self.idle else values.detach().clone()
        dist.all_reduce(total)
        return total

    def any(self, flag: bool, device: torch.device) -> bool:
        """Tell whether any worker's flag is set. Among several workers, this waits for the device."""
        return flag if self.size == 1 else bool(self.sum(torch.tensor(float(flag), device=device)))

    def replicated(self, module: nn.Module) -> nn.Module:
        """Return the module, with its gradients averaged over the workers while the backward pass still runs."""
        megabytes = sum(parameter.nbytes for parameter in module.parameters()) / 2**20
        if self.size == 1 or not megabytes:
            return module
        return nn.parallel.DistributedDataParallel(
            module,
            init_sync=False,
            bucket_cap_mb=int(np.clip(megabytes / 8, 1, 25)),  # Several, so that the first can be sent early.
            # A weight that no worker used then keeps no gradient, as in one process. The buckets also stay as they
            # are, which decides the order of the sums: a resumed run must round as an unbroken one does.
            find_unused_parameters=True,
            gradient_as_bucket_view=True,
        )

    @property
    def loss_scale(self) -> int:
        """What turns that average into the sum over the workers that have rows."""
        return 0 if self.idle else self.size

    def align(self, tensors: Iterable[Tensor]) -> None:
        """Give every worker the leader's values."""
        if self.size > 1:
            for tensor in tensors:
                dist.broadcast(tensor.detach(), src=0)

    def gather(self, value: T) -> list[T]:
        """Return every worker's value. It also makes each wait for the others."""
        if self.size == 1:
            return [value]
        values: list[Any] = [None] * self.size
        dist.all_gather_object(values, value)
        return values

"""One process for each card of this machine, without Ray."""

import os
import sys
import tempfile
from collections.abc import Callable
from typing import Any

import torch
import torch.distributed as dist

from summkit.training.group import Group


def on_workers(function: Callable[..., None], workers: int, device: str, *arguments: Any) -> None:
    """Call `function(group, device, *arguments)` in each. With more workers than cards, they share them over Gloo."""
    with tempfile.TemporaryDirectory() as scratch:
        torch.multiprocessing.spawn(_work, (workers, device, f"{scratch}/store", function, arguments), workers)


def _work(rank: int, size: int, kind: str, store: str, function: Callable[..., None], arguments: Any) -> None:
    os.environ.update(GLOO_SOCKET_IFNAME="lo", NCCL_SOCKET_IFNAME="lo")
    torch.set_num_threads(max(torch.get_num_threads() // size, 1))
    cards = torch.cuda.device_count() if kind == "cuda" else 0
    device = torch.device("cuda", rank % cards) if cards else torch.device("cpu")
    with Group(rank, size).joined(dist.FileStore(store, size), device, shared_cards=size > cards) as group:
        # A lone worker exchanges nothing, and this still tries its backend.
        dist.all_reduce(count := torch.ones((), device=device))
        assert count.item() == size
        function(group, str(device), *arguments)
    # A thread of Gloo's may still be letting go of its last tensor, and aborts if Python shuts down meanwhile.
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)

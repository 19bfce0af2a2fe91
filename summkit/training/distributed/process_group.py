"""Connecting Ray Train's workers to each other."""

import ipaddress
import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray.train
import torch
import torch.distributed as dist
from ray.train.backend import Backend
from ray.train.collective import broadcast_from_rank_zero
from ray.train.torch import TorchConfig, TorchTrainer

from summkit.training.distributed.cluster import interface_of
from summkit.training.group import PATIENCE, Group


class _NoGroup(Backend):
    share_cuda_visible_devices = True  # NCCL needs to see the neighbouring cards.

    def on_start(self, worker_group: Any, backend_config: "OwnGroupConfig") -> None:
        """Watch for the abort file in Ray Train's controller, which Ray tells of Ctrl-C only from the main thread."""
        controller = ray.get_runtime_context().current_actor

        def watch() -> None:
            while not Path(backend_config.abort_file).exists():
                time.sleep(0.2)
            if hasattr(controller, "abort"):  # It is private, but frees the workers' cores too.
                controller.abort.remote()
            else:
                ray.kill(controller)

        threading.Thread(target=watch, daemon=True).start()


@dataclass
class OwnGroupConfig(TorchConfig):
    """Leaves the process group to `joined_group`. Ray's would listen on every network interface."""

    abort_file: str = ""
    """Training ends as soon as it exists."""

    @property
    def backend_cls(self) -> type[Backend]:
        return _NoGroup


class Trainer(TorchTrainer):
    def _create_default_callbacks(self) -> list[Any]:
        """Leave out two callbacks that each start a process. If Ray drops this private hook, they run again.

        The first serves Ray Data's datasets, which summkit doesn't use. The second frees the workers of a killed
        controller by polling a dashboard, which summkit's Ray lacks, and so might find another cluster's.
        """
        unwanted = ("DatasetsCallback", "PlacementGroupCleanerCallback")
        return [each for each in super()._create_default_callbacks() if type(each).__name__ not in unwanted]


@contextmanager
def joined_group(device: torch.device) -> Iterator[Group]:
    """Join the other workers, listening only on the network interface that Ray itself uses."""
    context = ray.train.get_context()
    group = Group(context.get_world_rank(), context.get_world_size())
    host = ray.util.get_node_ip_address()
    address = ipaddress.ip_address(host)
    # Left alone, Gloo listens where the host's name leads, which on stock Ubuntu is a loopback address.
    for variable in ("GLOO_SOCKET_IFNAME", "NCCL_SOCKET_IFNAME"):
        if (address.is_loopback or not os.environ.get(variable)) and (interface := interface_of(host)):
            os.environ[variable] = interface

    if group.leads:
        listener = socket.create_server((host, 0), family=socket.AF_INET6 if address.version == 6 else socket.AF_INET)
        port = listener.getsockname()[1]
        broadcast_from_rank_zero((host, port))
        store = dist.TCPStore(host, port, group.size, True, PATIENCE, master_listen_fd=listener.detach())
    else:
        host, port = broadcast_from_rank_zero(None)
        store = dist.TCPStore(host, port, group.size, False, PATIENCE)
    with group.joined(store, device):
        yield group

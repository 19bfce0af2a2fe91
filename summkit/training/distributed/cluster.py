"""Joining a Ray cluster, or starting a private one that talks to nothing but itself."""

import ipaddress
import logging
import os
import secrets
import site
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import ModuleType

import psutil

from summkit.runtime.devices.resources import Resources
from summkit.runtime.environment import environment
from summkit.runtime.errors import SummkitError, option

SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
    "RAY_TRAIN_V2_ENABLED": "1",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # Under `uv run`, Ray would pack the working folder up for its workers.
}
PRIVATE_SETTINGS = SETTINGS | {
    # Despite its name, this keeps every listener on loopback on any system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_worker_niceness": "0",  # By default any other busy program would starve the workers.
    "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",  # One more process to start, with no other node to watch.
    "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "0.2",  # Ray Train notices the end of a run only at these checks.
    "RAY_AUTH_MODE": "token",
    # Once for the process, because Ray keeps the first token that it reads.
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}
_kept_private: set[object] = set()


@contextmanager
def connect(address: str | None, workers: int | None, device: str) -> Iterator[Resources]:
    """Connect for the length of the block, having checked that there is room for `workers`, or for one.

    A Ray that the calling program has already started is used as it is, and left running.
    """
    workers = 1 if workers is None else workers
    is_running = "ray" in sys.modules and sys.modules["ray"].is_initialized()
    with nullcontext() if is_running else _joined(address) if address else _private(workers, device):
        import ray

        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        resources = Resources([(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes], "the cluster")
        resources.require(workers, device)
        yield resources


def require_shared(*paths: Path) -> None:
    """Check that every node sees these folders, and not merely others of the same name."""
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    here = ray.get_runtime_context().get_node_id()
    others = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU") and node["NodeID"] != here]
    exists = ray.remote(num_cpus=0)(lambda name: Path(name).exists())
    for path in paths if others else ():
        folder = next(filter(Path.is_dir, [path, *path.parents]))
        # A new file shows that the folder is the same one. Of a read-only folder, only the name can be checked.
        writable = os.access(folder, os.W_OK)
        with tempfile.NamedTemporaryFile(dir=folder, prefix=".") if writable else nullcontext() as marker:
            for node in others:
                there = exists.options(scheduling_strategy=NodeAffinitySchedulingStrategy(node["NodeID"], soft=False))
                if not ray.get(there.remote(marker.name if marker else folder)):
                    raise SummkitError(
                        f"The node {node['NodeManagerAddress']} can't see {path}. Put the run folder, the cache "
                        "(SUMMKIT_CACHE) and any model on storage that every node has at the same path."
                    )


def interface_of(host: str) -> str | None:
    """Name this machine's network interface with that address."""
    wanted = ipaddress.ip_address(host)
    for name, entries in psutil.net_if_addrs().items():
        for entry in entries:
            if entry.family in (socket.AF_INET, socket.AF_INET6):
                address = ipaddress.ip_address(entry.address.partition("%")[0])
                if address == wanted or (address.is_loopback and wanted.is_loopback):
                    return name
    return None


@contextmanager
def _joined(address: str) -> Iterator[None]:
    host, _, port = address.rpartition(":")
    if address != "auto":
        if "://" in address or not (host and port.isdecimal()):
            raise SummkitError(f"{option('address')} takes the head node's HOST:PORT, or auto, not '{address}'.")
        try:  # Ray itself would retry for many minutes.
            socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()
        except (OSError, OverflowError) as error:
            raise SummkitError(f"No Ray cluster answers at {address}: {error}.") from error
    with environment(SETTINGS):
        import ray

        try:
            ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (ConnectionError, ray.exceptions.RayError) as error:
            raise SummkitError(f"Can't join the Ray cluster at {address}: {error}") from error
        try:
            yield
        finally:
            ray.shutdown()


@contextmanager
def _private(workers: int, device: str) -> Iterator[None]:
    resources = Resources.local()
    resources.require(workers, device)
    if "ray" in sys.modules and _listens_outside(sys.modules["ray"]):
        raise SummkitError(
            "Ray was imported before summkit could keep it to this machine. "
            "Start it yourself with ray.init() first, or don't import it."
        )
    with environment(PRIVATE_SETTINGS), tempfile.TemporaryDirectory(prefix="summkit-ray-") as home:
        import ray

        _kept_private.add(ray)
        # Without this file in HOME, Ray asks cloud metadata addresses which provider it is on.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        real_home = dict.fromkeys(("HOME", "USERPROFILE"), str(Path.home()))  # Windows reads the second.
        try:
            with environment(dict.fromkeys(real_home, home) | {"PYTHONUSERBASE": site.getuserbase()}):
                ray.init(
                    "local",
                    num_cpus=resources.cpus,
                    num_gpus=resources.gpus,
                    object_store_memory=512 * 2**20,
                    include_dashboard=False,
                    log_to_driver=False,
                    logging_level=logging.ERROR,
                    runtime_env={"env_vars": real_home},
                )
            yield
        finally:
            ray.shutdown()


def _listens_outside(ray: ModuleType) -> bool:
    """Tell what Ray decided when it was imported. If it won't say, assume the worst, unless `_private` imported it."""
    try:
        return ray._private.ray_constants.ENABLE_RAY_CLUSTER
    except AttributeError:
        return ray not in _kept_private

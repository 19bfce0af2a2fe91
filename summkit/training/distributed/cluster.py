"""Joining a Ray cluster, or starting a private one that talks to nothing but itself."""

import logging
import os
import secrets
import site
import socket
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from summkit.runtime.devices.resources import Resources
from summkit.runtime.environment import environment
from summkit.runtime.errors import SummkitError

_QUIET = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0",
    "RAY_TRAIN_V2_ENABLED": "1",
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # Under `uv run`, Ray would pack the working folder up for its workers.
}
_PRIVATE = {
    # Despite its name, this keeps every listener on loopback on any system.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_worker_niceness": "0",  # By default any other busy program would starve the workers.
    "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",  # One more process to start, with no other node to watch.
    "RAY_AUTH_MODE": "token",
    # Once for the process, because Ray keeps the first token that it reads.
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
}
_HOMES = ("HOME", "USERPROFILE")  # Windows reads the second.
_OBJECT_STORE_BYTES = 512 * 2**20
_CONNECT_SECONDS = 5

_kept_private: set[Any] = set()


@contextmanager
def connect(address: str | None, workers: int | None, device: str) -> Iterator[Resources]:
    """Connect for the length of the block, having checked that there is room for `workers`, or for one.

    A Ray that the calling program has already started is used as it is, and left running.
    """
    workers = 1 if workers is None else workers
    with ExitStack() as stack:
        if not ("ray" in sys.modules and sys.modules["ray"].is_initialized()):
            if address:
                stack.enter_context(_joined(address))
            else:
                local = Resources.local()
                local.require(workers, device)
                stack.enter_context(_private(local))
        resources = _cluster_resources()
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
        with _marker(folder) as marker:
            for node in others:
                there = NodeAffinitySchedulingStrategy(node["NodeID"], soft=False)
                if not ray.get(exists.options(scheduling_strategy=there).remote(marker)):
                    raise SummkitError(
                        f"The node {node['NodeManagerAddress']} can't see {path}. Put the run folder (-o), "
                        "the cache (SUMMKIT_CACHE) and any model on storage that every node has at the same path."
                    )


@contextmanager
def _marker(folder: Path) -> Iterator[str]:
    """A new file in the folder; or, if it is read-only, the folder itself."""
    if not os.access(folder, os.W_OK):
        yield str(folder)
        return
    with tempfile.NamedTemporaryFile(dir=folder, prefix=".") as file:
        yield file.name


def _cluster_resources() -> Resources:
    import ray

    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    return Resources([(int(node.get("CPU", 0)), int(node.get("GPU", 0))) for node in nodes], "the cluster")


@contextmanager
def _joined(address: str) -> Iterator[None]:
    host, _, port = address.rpartition(":")
    if address != "auto":
        if "://" in address or not (host and port.isdecimal()):
            raise SummkitError(f"--address takes the head node's HOST:PORT, or auto, not '{address}'.")
        try:  # Ray itself would retry for many minutes.
            socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS).close()
        except (OSError, OverflowError) as error:
            raise SummkitError(f"No Ray cluster answers at {address}: {error}.") from error
    with environment(_QUIET):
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
def _private(resources: Resources) -> Iterator[None]:
    if "ray" in sys.modules and _listens_outside(sys.modules["ray"]):
        raise SummkitError(
            "Ray was imported before summkit could keep it to this machine. "
            "Start it yourself with ray.init() first, or don't import it."
        )
    with environment(_QUIET | _PRIVATE), tempfile.TemporaryDirectory(prefix="summkit-ray-") as home:
        import ray

        _kept_private.add(ray)
        # Without this file in HOME, Ray asks cloud metadata addresses which provider it is on.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        real_home = dict.fromkeys(_HOMES, str(Path.home()))
        try:
            with environment(dict.fromkeys(_HOMES, home) | {"PYTHONUSERBASE": site.getuserbase()}):
                ray.init(
                    "local",
                    num_cpus=resources.cpus,
                    num_gpus=resources.gpus,
                    object_store_memory=_OBJECT_STORE_BYTES,
                    include_dashboard=False,
                    log_to_driver=False,
                    logging_level=logging.ERROR,
                    runtime_env={"env_vars": real_home},
                )
            yield
        finally:
            ray.shutdown()


def _listens_outside(ray: Any) -> bool:
    """Ray decides that on import, and tells only privately. Failing that, it does unless `_private` imported it."""
    try:
        return ray._private.ray_constants.ENABLE_RAY_CLUSTER
    except AttributeError:
        return ray not in _kept_private

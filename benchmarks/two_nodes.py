"""Two Ray nodes in network namespaces of their own. One is lost and replaced mid-run, and the weights must not change.

    sudo python -m benchmarks.two_nodes

It needs Linux, root, `ip` and `unshare`. One veth pair joins the namespaces, and neither has any other route, so
nothing can leave the machine. As on stock Ubuntu, the host's name leads to a loopback address in both.
"""

import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import psutil
import torch

from summkit.runtime.devices.tensors import load_tensors
from summkit.testing import tiny_experiment, write_planted_corpus

_HEAD, _OTHER, _PORT = "10.199.0.1", "10.199.0.2", 6379
_PATIENCE_SECONDS = 600


class Node:
    def __init__(self, address: str, folder: Path, environment: dict[str, str]) -> None:
        self.address = address
        self.environment = environment
        (hosts := folder / "hosts").write_text(f"127.0.0.1 localhost\n127.0.1.1 {socket.gethostname()}\n")
        script = 'mount --bind "$0" /etc/hosts && ip link set lo up && echo && exec sleep infinity'
        self.holder = subprocess.Popen(
            ["unshare", "--net", "--mount", "sh", "-c", script, hosts], stdout=subprocess.PIPE
        )
        assert self.holder.stdout and self.holder.stdout.readline()
        self.namespace = Path(f"/proc/{self.holder.pid}/ns/net").readlink()

    def start(self, *command: object, **options: Any) -> subprocess.Popen[bytes]:
        entering = ["nsenter", f"--target={self.holder.pid}", "--net", "--mount", f"--wd={Path.cwd()}"]
        return subprocess.Popen([*entering, *map(str, command)], env=self.environment, **options)

    def run(self, *command: object) -> None:
        if self.start(*command, stdout=subprocess.DEVNULL).wait(_PATIENCE_SECONDS):
            sys.exit(f"This failed on {self.address}: {command}")

    def start_ray(self, *options: str) -> None:
        own = [f"--node-ip-address={self.address}", "--num-cpus=1", f"--object-store-memory={2**27}"]
        self.run(Path(sys.executable).with_name("ray"), "start", "--disable-usage-stats", *own, *options)

    def kill_all(self) -> None:
        """As a loss of power would, but for the namespace itself."""
        for process in psutil.process_iter():
            with suppress(OSError, psutil.Error):
                if process.pid != self.holder.pid and Path(f"/proc/{process.pid}/ns/net").readlink() == self.namespace:
                    process.kill()

    def close(self) -> None:
        self.kill_all()
        self.holder.kill()


def private_environment(folder: Path) -> dict[str, str]:
    """Ray sends no statistics and wants a token. With this file in HOME, it asks no cloud which one it is on."""
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    own = {"HOME": str(folder), "RAY_TMPDIR": str(folder), "SUMMKIT_CACHE": str(folder / "cache")}
    own |= {"RAY_USAGE_STATS_ENABLED": "0", "RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": secrets.token_hex(32)}
    return {key: value for key, value in os.environ.items() if not key.endswith("_SOCKET_IFNAME")} | own


def write_experiment(folder: Path) -> Path:
    """With dropout and sampling, and with enough test documents for the workers to share the final scoring."""
    config = tiny_experiment(write_planted_corpus(folder / "data", train=400, test=8000))
    config["model"]["dropout"] = 0.1
    for stage in config["stages"].values():
        stage |= {"epochs": 8, "validate_every": 50, "patience": None}
    (folder / "experiment.json").write_text(json.dumps(config))
    return folder / "experiment.json"


def wait_until(condition: Callable[[], bool], process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        if process.poll() is not None or time.monotonic() > deadline:
            sys.exit("The run ended, or hung, before the node could be lost.")
        time.sleep(0.05)


def main() -> None:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        environment, experiment = private_environment(folder), write_experiment(folder)
        head, other = nodes = [Node(address, folder, environment) for address in (_HEAD, _OTHER)]
        for node in nodes:
            stack.callback(node.close)
        head.run("ip", "link", "add", "wire", "type", "veth", "peer", "name", "wire", "netns", other.holder.pid)
        for node in nodes:
            node.run("ip", "address", "add", f"{node.address}/24", "dev", "wire")
            node.run("ip", "link", "set", "wire", "up")
        head.start_ray("--head", f"--port={_PORT}", "--include-dashboard=false")
        other.start_ray(f"--address={_HEAD}:{_PORT}")

        train = [sys.executable, "-m", "summkit", "train", experiment, "--address", f"{_HEAD}:{_PORT}", "--workers", 2]
        started = time.monotonic()
        head.run(*train, "-o", folder / "unbroken")
        between = time.monotonic()
        broken, log = head.start(*train, "-o", folder / "broken"), folder / "broken/metrics.jsonl"
        wait_until(lambda: log.exists() and log.read_text().count('"supervised", "split": "train"') > 1, broken)
        other.run("ip", "link", "set", "wire", "down")  # So that no connection is closed in good order.
        other.kill_all()
        if '"actor_critic"' in log.read_text():
            sys.exit("The node was lost too late.")
        print(f"The node {_OTHER} is lost.", flush=True)
        time.sleep(10)
        other.run("ip", "link", "set", "wire", "up")
        other.start_ray(f"--address={_HEAD}:{_PORT}")
        if broken.wait(_PATIENCE_SECONDS):
            sys.exit("The run did not survive.")

        print(
            f"The unbroken run took {between - started:.0f} s, and the broken one {time.monotonic() - between:.0f} s."
        )
        for name in ("checkpoints/last.safetensors", "model/weights.safetensors"):
            ours, theirs = (load_tensors(folder / run / name) for run in ("unbroken", "broken"))
            torch.testing.assert_close(ours, theirs, rtol=0, atol=0)
            print(f"{name}: all {len(ours)} tensors are the same, to the bit.")


if __name__ == "__main__":
    main()

"""Data-parallel training. Each run starts a private Ray, which takes long, and so checks several things."""

import ipaddress
import json
import os
import signal
import socket
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import torch

import summkit
from summkit.runtime.devices.resources import Resources, Workers
from summkit.runtime.devices.tensors import load_tensors
from summkit.testing import tiny_experiment, write_planted_corpus, write_tiny_backbone
from summkit.training.distributed.cluster import interface_of
from tests.distributed.commands import FORK_SERVER, Command, importing, sets
from tests.helpers import metrics

STAGES = ("topics", "supervised", "actor_critic")

# Logs the name lookups and connections of every Python process, and refuses those that would leave.
AUDIT = """
import fork_server, gc, os, sys

gc.set_threshold(100_000)

def audit(event, arguments):
    if event == "socket.getaddrinfo":
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    with open(os.environ["AUDIT_LOG"], "a") as log:
        print(host, file=log)
    if host not in (None, "localhost", "127.0.0.1", "::1", os.uname().nodename):
        raise OSError("refused by the test")

with open(os.environ["AUDIT_LOG"] + ".watched", "a") as log:
    print(*sys.orig_argv, file=log)
sys.addaudithook(audit)
fork_server.hand_over()
"""

# Stops the second worker once, in the middle of the supervised stage.
FRAGILE = """
import os, pathlib, signal
import torch.distributed
from summkit.training.stages import Stage
from summkit.training.stages.supervised import Supervised

@Stage.register("fragile")
class Fragile(Supervised):
    def terms(self, rows, step):
        mark = pathlib.Path(os.environ["KILLED"])
        if step.group.rank == 1 and step.progress > 0.6 and not mark.exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().terms(rows, step)
"""


def addresses(command):
    """Every address at which the command's processes listen, or to which they are connected."""
    found = set()
    for process in command.processes():
        with suppress(psutil.Error):
            for connection in process.net_connections("inet"):
                found |= {end.ip for end in (connection.laddr, connection.raddr) if end}
    return found


def is_loopback(text):
    address = ipaddress.ip_address(text)
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def test_two_workers_equal_one_process_survive_a_kill_and_stay_on_this_machine(experiment, forked, tmp_path):
    """Five training rows in batches of four: every epoch ends with a worker that has no row.

    Every process starts as a user's would. Only the workers that take over after the kill come from the fork server.
    """
    data = write_planted_corpus(Path("data"), train=5, validation=3)
    stage = {
        "epochs": 4,
        "batch_size": 4,
        "validate_every": 3,
        "optimizer": {"type": "sgd", "lr": 0.1, "momentum": 0.5},
    }
    overrides = {f"stages.{name}": stage | {"hand_over": "last"} for name in STAGES}
    overrides |= {"model.topic_model.sample": False, "stages.actor_critic.sample": False}
    alone = summkit.train(experiment, data=data, output="alone", overrides=overrides).folder

    Path("sitecustomize.py").write_text(AUDIT)
    Path("fragile.py").write_text(FRAGILE)
    environment = importing(tmp_path) | {
        FORK_SERVER: str(tmp_path / "forks"),
        "AUDIT_LOG": str(tmp_path / "audit"),
        "KILLED": str(tmp_path / "killed"),
    }
    options = ["--plugin", "fragile.py", *sets(overrides | {"stages.supervised.type": "fragile"})]
    command = Command(
        "train", experiment, "--data", data, "-o", "two", "--workers", 2, *options, env=environment, under_uv=True
    )
    command.wait_until(Path("two/checkpoints/last.safetensors").exists)
    Path("forks").symlink_to(forked[FORK_SERVER])
    seen = addresses(command)
    servers = [process.environ() for process in command.processes() if process.name() == "gcs_server"]
    command.finish()

    assert Path("killed").exists()
    assert "Resuming stage supervised after step 3" in command.err
    weights = [load_tensors(run / "checkpoints/last.safetensors") for run in (alone, Path("two"))]
    torch.testing.assert_close(*weights, rtol=1e-4, atol=1e-5)
    for one, two in zip(metrics(alone), metrics(Path("two")), strict=True):
        assert [two.pop(key) for key in ("stage", "split")] == [one.pop(key) for key in ("stage", "split")]
        assert two | {"seconds": 0} == pytest.approx(one | {"seconds": 0}, rel=1e-4, abs=1e-5)
    assert metrics(Path("two"))[-1]["documents"] == 3

    assert seen and all(map(is_loopback, seen))
    assert "dashboard.py" in Path("audit.watched").read_text()  # The process that asks for cloud metadata.
    assert set(Path("audit").read_text().split()) <= {"None", "localhost", "127.0.0.1", "::1", os.uname().nodename}
    assert [server["RAY_AUTH_MODE"] for server in servers] == ["token"]


def test_an_abstractor_on_two_workers_equals_one_process_which_resumes_it_after_ctrl_c(planted, forked):
    """The interrupt comes in a last, long stage, once the workers have trained the whole model."""
    Path("tiny.json").write_text(json.dumps(tiny_experiment(planted, write_tiny_backbone(Path("backbone")))))
    sgd = {"optimizer": {"type": "sgd", "lr": 0.1}}
    long = {"type": "topics", "order": 90, "epochs": 70, "batch_size": 16, "validate_every": 20, "patience": None}
    overrides = {"model.topic_model.sample": False, "stages.topics": sgd, "stages.supervised": sgd}
    overrides |= {"final_split": None, "rouge_limit": 2}
    overrides["stages.long"] = long | {"optimizer": {"type": "sgd", "lr": 0.001}}
    alone = summkit.train("tiny.json", output="alone", overrides=overrides).folder

    overrides["stages.supervised.micro_batch_size"] = 3
    command = Command("train", "tiny.json", "-o", "two", "--workers", 2, *sets(overrides), env=forked)
    log = Path("two/metrics.jsonl")
    command.wait_until(lambda: log.exists() and log.read_text().count('"long", "split": "validation"') > 1)
    command.process.send_signal(signal.SIGINT)
    assert "--resume" in command.finish(code=130).err
    assert not Path("two/results.json").exists()

    summkit.train("tiny.json", output="two", overrides=overrides, resume=True)
    steps = [row["step"] for row in metrics(Path("two"), stage="long", split="validation")]
    assert steps == [*range(20, 210, 20), 210]
    for file in ("model/weights.safetensors", "checkpoints/last.safetensors"):
        torch.testing.assert_close(*(load_tensors(run / file) for run in (alone, Path("two"))), rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--workers", 999], "999 worker(s) were asked for"),
        (["--workers", 2, "--device", "cuda:0"], "CUDA_VISIBLE_DEVICES"),
        (["--address", "ray://head"], "HOST:PORT"),
    ],
)
def test_an_impossible_request_fails_before_ray_starts(cli, experiment, arguments, message):
    assert message in cli("train", experiment, *arguments, fails=True).err
    assert not Path("runs").exists()


def test_workers_fit_the_hardware():
    gpus, cpus = Resources([(32, 0), (16, 3), (4, 1)], "the cluster"), Resources([(2, 0)], "this machine")
    assert [gpus.default_workers(device) for device in ("auto", "cuda", "cuda:1", "cpu")] == [4, 4, 1, 1]
    assert (cpus.default_workers("auto"), cpus.threads(1, "auto"), cpus.threads(2, "auto")) == (1, 2, 1)
    assert (gpus.threads(4, "auto"), gpus.threads(3, "auto"), gpus.threads(4, "cpu")) == (4, 5, 8)
    assert (gpus.workers(None, "auto"), gpus.workers(4, "cpu")) == (Workers(4, 4, True), Workers(4, 8, False))
    with pytest.raises(summkit.SummkitError, match=r"5 worker.*a GPU.*4 GPU"):
        gpus.require(5, "auto")


def test_the_workers_listen_on_the_interface_that_has_rays_address(monkeypatch):
    def entries(*addresses):
        return [
            SimpleNamespace(family=socket.AF_INET6 if ":" in each else socket.AF_INET, address=each)
            for each in addresses
        ]

    link = SimpleNamespace(family=psutil.AF_LINK, address="00:00:00:00:00:00")
    interfaces = {
        "lo": [link, *entries("127.0.0.1")],
        "docker0": entries("172.17.0.1"),
        "ens5": entries("10.0.0.7", "fe80::1%ens5"),
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: interfaces)
    assert list(map(interface_of, ["10.0.0.7", "fe80::1", "127.0.1.1", "10.0.0.8"])) == ["ens5", "ens5", "lo", None]

"""An existing cluster of two nodes, both on loopback."""

import json
import secrets
import shutil
import subprocess
from pathlib import Path

import pytest

import summkit
from summkit.training.distributed import cluster
from tests.distributed.commands import Command, importing
from tests.helpers import metrics

PLUGINS = Path(__file__).parents[2] / "plugins"

HEAD = """
import sys
from ray.cluster_utils import Cluster

nodes = Cluster()
for _ in range(2):
    nodes.add_node(num_cpus=1, include_dashboard=False, object_store_memory=2**27)
print(nodes.address, flush=True)
sys.stdin.read()
nodes.shutdown()
"""

# A package that only the driver can import, which notes the node of each process that trains with it.
WITNESS = """
import pathlib, ray
from summkit.training.schedules import Schedule

@Schedule.register("witness")
class Witness(Schedule):
    def __init__(self, *, folder: str):
        self.folder = folder

    def scale(self, step, steps, improved):
        pathlib.Path(self.folder, ray.get_runtime_context().get_node_id()).write_text(__file__)
        return 1.0
"""


@pytest.fixture
def two_nodes(tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    private = cluster._QUIET | cluster._PRIVATE | {"RAY_AUTH_TOKEN": secrets.token_hex(32)}
    head = Command(program=("-c", HEAD), env=private | {"HOME": str(home)}, stdin=subprocess.PIPE)
    address = head.process.stdout.readline().strip()
    assert address.startswith("127.0.0.1:")
    yield address, private
    head.process.communicate(timeout=60)
    for process in head.processes():
        process.kill()


def test_plugins_reach_nodes_that_lack_their_files(two_nodes, experiment, tmp_path):
    address, environment = two_nodes
    Path("driver_only/witness").mkdir(parents=True)
    Path("driver_only/witness/__init__.py").write_text(WITNESS)
    Path("seen").mkdir()
    film = Path(shutil.copy(PLUGINS / "summkit_film.py", "film.py"))
    schedule = json.dumps({"type": "witness", "folder": str(tmp_path / "seen")})
    options = ["--plugin", film, "--plugin", "witness", "--set", "model.fusion.type=film"]
    options += ["--set", f"stages.supervised.schedule={schedule}", "--set", "cache=cache"]
    environment = environment | importing(tmp_path / "driver_only")

    command = Command("train", experiment, "-o", "run", "--address", address, "--workers", 2, *options, env=environment)
    command.wait_until(Path("run/config.json").exists)
    film.unlink()
    shutil.rmtree("driver_only")
    command.finish()

    assert [("summkit-plugins-" in path.read_text()) for path in Path("seen").iterdir()] == [True, True]
    assert metrics(Path("run"))[-1]["stage"] == "actor_critic"
    assert summkit.load("run", plugins=[PLUGINS / "summkit_film.py"]).summarize("Yes.").text == "Yes."
    refused = Command("train", experiment, "--address", address, "--workers", 3, env=environment).finish(code=1)
    assert "the cluster has 0 GPU(s) and 2 core(s)" in refused.err

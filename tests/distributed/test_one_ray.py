"""Commands on one private Ray, in this process or joining it by its address."""

import json
import os
import shutil
import signal
import sys
import uuid
from contextlib import ExitStack, chdir
from functools import partial
from pathlib import Path
from unittest import mock

import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import summkit
from summkit.data import corpus
from summkit.documents.example import Example
from summkit.runtime.devices.resources import Resources
from summkit.runtime.environment import environment
from summkit.testing import write_planted_corpus
from summkit.training.distributed import cluster
from summkit.training.distributed.maps import predict_on_workers, ray_map
from summkit.training.reading import load_experiment
from summkit.training.results.final_scores import FinalScoring, StoredModel
from summkit.training.search.trials import read_trials
from summkit.training.train import set_up
from tests.compatibility.interrupting import UNFINISHED
from tests.distributed.commands import Command, importing, marked_processes, marking, survivors
from tests.distributed.test_preparing import cached_files
from tests.distributed.test_tune import write_search
from tests.helpers import metrics, parse_rows, write_rows
from tests.server.serving import wait_until

PLUGINS = Path(__file__).parents[2] / "plugins"

BROKEN = """
import os
from summkit.fusion import Fusion

@Fusion.register("broken")
class Broken(Fusion):
    def forward(self, states, topics, contexts):
        raise ValueError("this fusion is out of order")

@Fusion.register("fatal")
class Fatal(Fusion):
    def forward(self, states, topics, contexts):
        os._exit(1)
"""


# A package that only the driver can import, which notes each process that trains with it.
WITNESS = """
import os, pathlib
from summkit.training.schedules import Schedule

@Schedule.register("witness")
class Witness(Schedule):
    def __init__(self, *, folder: str):
        self.folder = folder

    def scale(self, step, steps, improved):
        pathlib.Path(self.folder, str(os.getpid())).write_text(__file__)
        return 1.0
"""

# The first worker to meet a certain document dies.
MORTAL = """
import os, pathlib
from summkit.summarizer import Ranker

@Ranker.register("mortal")
class Mortal(Ranker):
    def score(self, candidates):
        mark = pathlib.Path(__file__).with_name("died")
        if "Pump 100 " in candidates.text and not mark.exists():
            mark.touch()
            os._exit(1)
        return [1.0] * len(candidates.spans)
"""


@pytest.fixture(scope="module")
def address(forked, tmp_path_factory):
    """Ray's address. Its workers are in another folder than any test, and nothing of it may outlive it."""
    mark = uuid.uuid4().hex
    with ExitStack() as stack:
        with environment(marking(mark) | forked), chdir(tmp_path_factory.mktemp("ray")):
            stack.enter_context(mock.patch.object(Resources, "local", lambda: Resources([(2, 0)], "this machine")))
            stack.enter_context(mock.patch.object(Resources, "threads", lambda *_: 1))  # The models are tiny.
            stack.enter_context(cluster.connect(None, 2, "cpu"))
        assert marked_processes(mark)
        yield sys.modules["ray"].get_runtime_context().gcs_address
    assert not survivors(mark)


pytestmark = pytest.mark.usefixtures("address")


def test_plugins_reach_workers_that_lack_their_files(address, forked, experiment, tmp_path):
    Path("driver_only/witness").mkdir(parents=True)
    Path("driver_only/witness/__init__.py").write_text(WITNESS)
    Path("seen").mkdir()
    film = Path(shutil.copy(PLUGINS / "summkit_film.py", "film.py"))
    schedule = json.dumps({"type": "witness", "folder": str(tmp_path / "seen")})
    options = ["--plugin", film, "--plugin", "witness", "--set", "model.fusion.type=film"]
    options += ["--set", f"stages.supervised.schedule={schedule}", "--set", "cache=cache"]
    environment = forked | importing(tmp_path / "driver_only")

    command = Command("train", experiment, "-o", "run", "--address", address, "--workers", 2, *options, env=environment)
    command.wait_until(Path("run/config.json").exists)
    film.unlink()
    shutil.rmtree("driver_only")
    command.finish()

    assert [("summkit-plugins-" in path.read_text()) for path in Path("seen").iterdir()] == [True, True]
    assert metrics(Path("run"))[-1]["stage"] == "actor_critic"
    assert summkit.load("run", plugins=[PLUGINS / "summkit_film.py"]).summarize("Yes.").text == "Yes."


def test_more_workers_than_the_cluster_has_room_for_are_refused(address, cli, experiment):
    refused = cli("train", experiment, "--address", address, "--workers", 3, fails=True)
    assert "the cluster has 0 GPU(s) and 2 core(s)" in refused.err


def test_another_node_must_see_the_same_folder(monkeypatch, tmp_path):
    """The one node stands in for another. Workers have another working folder, so a relative path misleads them."""
    monkeypatch.setattr("ray.runtime_context.RuntimeContext.get_node_id", lambda _: "the driver's")
    cluster.require_shared(tmp_path / "runs" / "new")
    monkeypatch.setattr(os, "access", lambda *_: False)
    Path("read_only").mkdir()
    cluster.require_shared(tmp_path / "read_only")
    with pytest.raises(summkit.SummkitError, match=r"127\.0\.0\.1 can't see read_only"):
        cluster.require_shared(Path("read_only"))


def test_a_search_with_plugins_relative_paths_failures_and_a_resume(address, forked, cli, experiment, planted):
    fusions = [{"type": "broken"}, {"type": "fatal"}, {"type": "film", "hidden_size": 0}]
    film = {"model.fusion": {"type": "film", "hidden_size": 4}, "stages.supervised.optimizer.lr": 1e-6}
    good = film | {"stages.supervised.optimizer.lr": 0.02, "stages.supervised.epochs": 16}
    search = {"method": "grid", "space": {"grid": [{"model.fusion": {"grid": fusions}}, film, good]}}
    write_search(experiment, planted, search, epochs=40, validate_every=40)
    Path("broken.py").write_text(BROKEN)
    shutil.copy(PLUGINS / "summkit_film.py", "film.py")
    arguments = ["tune", "search.json", "--plugin", "broken.py", "--plugin", "film.py"]

    cli("prepare", "search.json")
    first = Command(*arguments, "--set", "search.concurrent=1", "--address", address, env=forked)
    first.wait_until(Path("runs/search/trials/004/checkpoints/last.safetensors").exists)
    first.process.send_signal(signal.SIGINT)
    assert "--resume" in first.finish(code=130).err
    assert "already holds a run" in cli(*arguments, fails=True).err
    out = cli(*arguments, "--resume").out

    results = json.loads(Path("runs/search/results.json").read_text())
    ranked = [(row["trial"], row["status"]) for row in results["trials"]]
    assert ranked == [(5, "finished"), (4, "finished"), (1, "failed"), (2, "failed"), (3, "failed")]
    assert "Trial 1 failed: ValueError: this fusion is out of order" in out
    assert "Trial 2 failed: Its process was lost." in out
    assert "model.fusion.hidden_size: Input should be greater" in out
    assert [row["step"] for row in metrics(Path("runs/search/trials/004"), split="validation")] == [40, 80, 120]
    ended = sorted(Path("runs/search/trials").glob("*/results.json"))
    assert [(path.parent.name, json.loads(path.read_text())["scores"]) for path in ended] == [("004", {}), ("005", {})]

    page = cli("report", "runs/search", "-o", "-").out
    assert "search, trial 5" in page and "failed: ValueError: this fusion is out of order" in page

    evaluated = json.loads(cli("evaluate", "runs/search", "data", "--plugin", "film.py", "--json").out)
    assert evaluated["rouge2"] == results["scores"]["model"]["rouge2"] > 95
    assert json.loads(cli("score", "runs/search", "--json").out)["rouge2"] == evaluated["rouge2"]
    assert summkit.train("runs/search/best.json").results["scores"] == results["scores"]


def test_asha_stops_a_poor_trial_of_two_workers_and_frees_them(cli, experiment, planted):
    """The first trial, in one process, sets the standard."""
    rate = "stages.supervised.optimizer.lr"
    poor = {rate: 1e-6, "stages.supervised.epochs": 200}  # It is long, so that the request to stop can't come too late.
    search = {"method": "grid", "asha": {"grace": 2}, "space": {"grid": [{rate: 0.02}, poor, {rate: 0.03}]}}
    write_search(experiment, planted, search, epochs=16, validate_every=12, patience=None)
    assert cli("tune", "search.json", "--trials", 1).out.strip().startswith("Trials on the validation split")
    cli("tune", "search.json", "--workers", 2, "--resume")
    trials = read_trials(Path("runs/search"))
    assert [trial.status for trial in trials[:2]] == ["finished", "stopped"]
    assert trials[2].best(Path("runs/search"))["score"] > 90
    steps = [metrics(trial.folder(Path("runs/search")))[-1]["step"] for trial in trials]
    assert steps[0] == 48 and steps[1] < 600
    for folder in (trial.folder(Path("runs/search")) for trial in trials):  # Each is a run, fed by one process.
        board = EventAccumulator(str(folder / "tensorboard")).Reload()
        logged = [row["global_step"] for row in metrics(folder, split="validation")]
        assert [each.step for each in board.Scalars("supervised/validation/rouge1")] == logged
        assert len(list((folder / "tensorboard").iterdir())) == len(board.Scalars("best/rouge1")) == 1
    board = EventAccumulator("runs/search/tensorboard").Reload()
    assert board.Scalars("test/model/rouge1")[-1].value > 90 and board.Scalars("best/trial")[-1].value in (1, 3)
    assert "a search stopped it early" in Path("runs/search/trials/002/model/README.md").read_text()
    assert "the best of a search of 3" in Path("runs/search/model/README.md").read_text()


@pytest.mark.parametrize("version", sorted(path.name for path in UNFINISHED.iterdir()))
def test_a_search_that_a_release_left_keeps_its_finished_trial_and_continues_the_other(cli, version):
    shutil.copytree(UNFINISHED / version, ".", dirs_exist_ok=True)
    trials = [Path(f"search/trials/00{number}") for number in (1, 2, 3)]
    before = [metrics(trial, split="validation") for trial in trials[:2]]
    settings = [json.loads(trial.with_suffix(".json").read_text())["settings"] for trial in trials[:2]]
    cli("tune", "search.json", "-o", "search", "--resume")

    after = [metrics(trial, split="validation") for trial in trials]
    assert after[0] == before[0]
    assert len(before[1]) < len(after[1]) and after[1][0] == before[1][0]  # With its seconds, so not run again.
    assert [[row["step"] for row in rows] for rows in after] == [list(range(20, 121, 20))] * 3
    rows = sorted(json.loads(Path("search/results.json").read_text())["trials"], key=lambda row: row["trial"])
    assert [row["status"] for row in rows] == ["finished"] * 3
    assert [row["settings"] for row in rows[:2]] == settings


def test_preparing_on_workers_gives_the_same_cache(cli, experiment, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_CHARACTERS", 3000)
    data = write_planted_corpus(Path("data"), train=300)
    for workers in (1, 2):
        cli("prepare", experiment, "--data", data, "--set", f"cache=cache{workers}", "--workers", workers)
    assert len(cached_files("cache1")) > 60
    assert cached_files("cache1") == cached_files("cache2")


def test_the_final_scores_on_workers_equal_those_of_one_process(trained, monkeypatch):
    monkeypatch.setattr("summkit.training.results.final_scores.SLICE_WORDS", 100)
    setup = set_up(load_experiment(trained.folder / "config.json"), ray_map(2))
    with FinalScoring(setup, "test", ray_map(2)) as closing:
        assert len(closing.parts) > 2
        scores = closing.compare(StoredModel(trained.folder, "cpu", "fp32"), 12).scores
    for name in ("model", "oracle"):
        assert scores[name].report() == trained.results["scores"][name]


@pytest.mark.filterwarnings("error::DeprecationWarning:summkit")
def test_summarize_on_workers_equals_one_process(cli, trained):
    data = write_planted_corpus(Path("data"), test=600) / "test.jsonl"
    with data.open("a") as file:
        file.write(json.dumps({"id": "empty", "document": ""}) + "\n")
    arguments = ["summarize", data, "-m", trained.folder]
    assert cli(*arguments, "--workers", 2).out == cli(*arguments).out


def test_summarize_on_workers_survives_the_loss_of_one(cli):
    Path("mortal.py").write_text(MORTAL)
    texts = [f"Pump {number} failed." for number in range(300)]
    data = write_rows(Path("rows.jsonl"), [{"document": text} for text in texts])
    cli("summarize", data, "-m", "mortal", "--plugin", "mortal.py", "--workers", 2, "-o", "out.jsonl")
    assert Path("died").exists()
    assert [row["summary"] for row in parse_rows(Path("out.jsonl").read_text())] == texts


def test_summarizing_that_fails_gives_the_workers_cores_back():
    """The test keeps the traceback, as a notebook does."""
    rows = [Example("1", "The pump failed.")]
    with pytest.raises(summkit.SummkitError, match="no_such_model") as _kept:
        list(predict_on_workers(partial(summkit.load, "no_such_model"), rows, summkit.Options(), 2, None, "cpu"))
    wait_until(lambda: sys.modules["ray"].available_resources().get("CPU") == 2, seconds=30)

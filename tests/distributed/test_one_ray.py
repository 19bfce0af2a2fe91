"""Commands that run in this process, on one private Ray. Starting one takes longer than most of them."""

import json
import shutil
import signal
import uuid
from contextlib import ExitStack, chdir
from pathlib import Path

import psutil
import pytest

import summkit
from summkit.data import corpus
from summkit.runtime.environment import environment
from summkit.testing import write_planted_corpus
from summkit.training.distributed import cluster
from summkit.training.distributed.maps import ray_map
from summkit.training.experiment import load_experiment
from summkit.training.results.final_scores import Closing, StoredModel
from summkit.training.search.trials import read_trials
from summkit.training.train import set_up
from tests.compatibility.interrupting import UNFINISHED
from tests.distributed.commands import Command, marked_processes, marking
from tests.distributed.test_preparing import cached_files
from tests.distributed.test_tune import write_search
from tests.helpers import metrics

PLUGINS = Path(__file__).parents[2] / "plugins"

BROKEN = """
from summkit.fusion import Fusion

@Fusion.register("broken")
class Broken(Fusion):
    def forward(self, states, topics, contexts):
        raise ValueError("this fusion is out of order")
"""


@pytest.fixture(scope="module")
def ray(tmp_path_factory):
    """Its workers are in another folder than any test, and nothing of it may outlive it."""
    mark = uuid.uuid4().hex
    with ExitStack() as stack:
        with environment(marking(mark)), chdir(tmp_path_factory.mktemp("ray")):
            stack.enter_context(cluster.connect(None, 2, "cpu"))
        assert marked_processes(mark)
        yield
    psutil.wait_procs(marked_processes(mark), timeout=10)
    assert not marked_processes(mark)


def test_a_search_with_plugins_relative_paths_failures_and_a_resume(cli, experiment, planted, request):
    rates = {"grid": [1e-6, 0.02]}
    fusions = [{"type": "broken"}, {"type": "film", "hidden_size": {"grid": [0, 4]}}]
    search = {"method": "grid", "space": {"model.fusion": {"grid": fusions}, "stages.supervised.optimizer.lr": rates}}
    write_search(experiment, planted, search, epochs=40, validate_every=40)
    Path("broken.py").write_text(BROKEN)
    shutil.copy(PLUGINS / "summkit_film.py", "film.py")
    arguments = ["tune", "search.json", "--plugin", "broken.py", "--plugin", "film.py"]

    cli("prepare", "search.json")
    first = Command(*arguments, "--set", "search.concurrent=1")
    first.wait_until(Path("runs/search/trials/005/checkpoints/last.safetensors").exists)
    first.process.send_signal(signal.SIGINT)
    assert "--resume" in first.finish(code=130).err
    assert "already holds a run" in cli(*arguments, fails=True).err
    request.getfixturevalue("ray")
    out = cli(*arguments, "--resume").out
    assert out.strip().startswith("Trials on the validation split")

    results = json.loads(Path("runs/search/results.json").read_text())
    ranked = [(row["trial"], row["status"]) for row in results["trials"]]
    assert ranked == [(6, "finished"), (5, "finished"), *((number, "failed") for number in (1, 2, 3, 4))]
    assert "Trial 1 failed: ValueError: this fusion is out of order" in out
    assert "model.fusion.hidden_size: Input should be greater" in out
    assert [row["step"] for row in metrics(Path("runs/search/trials/005"), split="validation")] == [40, 80, 120]
    ended = sorted(Path("runs/search/trials").glob("*/results.json"))
    assert [(path.parent.name, json.loads(path.read_text())["scores"]) for path in ended] == [("005", {}), ("006", {})]

    page = cli("report", "runs/search", "-o", "-").out
    assert "search, trial 6" in page and "failed: ValueError: this fusion is out of order" in page

    evaluated = json.loads(cli("evaluate", "runs/search", "data", "--plugin", "film.py", "--json").out)
    assert evaluated["rouge2"] == results["scores"]["model"]["rouge2"] > 95
    assert summkit.train("runs/search/best.json").results["scores"] == results["scores"]


def test_asha_stops_a_poor_trial_of_two_workers_and_frees_them(ray, cli, experiment, planted):
    """The first trial, in one process, sets the standard."""
    rates = {"stages.supervised.optimizer.lr": {"grid": [0.02, 1e-6, 0.03]}}
    search = {"method": "grid", "asha": {"grace": 2}, "space": rates}
    write_search(experiment, planted, search, epochs=50, validate_every=25, patience=None)
    cli("tune", "search.json", "--trials", 1)
    cli("tune", "search.json", "--workers", 2, "--resume")
    trials = read_trials(Path("runs/search"))
    assert [trial.status for trial in trials[:2]] == ["finished", "stopped"]
    assert trials[2].best(Path("runs/search"))["score"] > 90
    steps = [metrics(trial.folder(Path("runs/search")))[-1]["step"] for trial in trials]
    assert steps[1] < steps[0] == 150


@pytest.mark.parametrize("version", sorted(path.name for path in UNFINISHED.iterdir()))
def test_a_search_that_a_release_left_keeps_its_finished_trial_and_continues_the_other(ray, cli, version):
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


def test_preparing_on_workers_gives_the_same_cache(ray, cli, experiment, monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_CHARACTERS", 3000)
    data = write_planted_corpus(Path("data"), train=300)
    for workers in (1, 2):
        cli("prepare", experiment, "--data", data, "--set", f"cache=cache{workers}", "--workers", workers)
    assert len(cached_files("cache1")) > 60
    assert cached_files("cache1") == cached_files("cache2")


def test_the_closing_table_on_workers_equals_that_of_one_process(ray, trained, monkeypatch):
    monkeypatch.setattr("summkit.training.results.final_scores.SLICE_WORDS", 100)
    setup = set_up(load_experiment(trained.folder / "config.json"), ray_map(2))
    with Closing(setup, "test", ray_map(2)) as closing:
        assert len(closing.parts) > 2
        scores = closing.compare(StoredModel(trained.folder, "cpu", "fp32"), 12).scores
    for name in ("model", "oracle"):
        assert scores[name].report() == trained.results["scores"][name]


@pytest.mark.filterwarnings("error::DeprecationWarning:summkit")
def test_summarize_on_workers_equals_one_process(ray, cli, trained, monkeypatch):
    from ray.data import Dataset

    def also_with_a_gpu(dataset, function, **options):
        """Ray checks a step when it is planned, and this one is never run."""
        if "num_gpus" in options:
            map_batches(dataset, function, **options | {"num_gpus": 1})
        return map_batches(dataset, function, **options)

    map_batches = Dataset.map_batches
    monkeypatch.setattr(Dataset, "map_batches", also_with_a_gpu)
    data = write_planted_corpus(Path("data"), test=700) / "test.jsonl"
    with data.open("a") as file:
        file.write(json.dumps({"id": "empty", "document": ""}) + "\n")
    arguments = ["summarize", data, "-m", trained.folder]
    assert cli(*arguments, "--workers", 2).out == cli(*arguments).out

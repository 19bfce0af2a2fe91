import json
import shutil
import signal
from pathlib import Path

import pytest

import summkit
from summkit.training.trials import read_trials
from tests.distributed.commands import Command
from tests.helpers import metrics

PLUGINS = Path(__file__).parents[2] / "plugins"

BROKEN = """
from summkit.fusion import Fusion

@Fusion.register("broken")
class Broken(Fusion):
    def forward(self, states, topics, contexts):
        raise ValueError("this fusion is out of order")
"""


def write_search(experiment, planted, search, **supervised):
    config = json.loads(experiment.read_text()) | {"search": search, "data": {"path": "data"}}
    config["stages"] = {"supervised": config["stages"]["supervised"] | supervised}
    shutil.copytree(planted, "data")
    Path("search.json").write_text(json.dumps(config))


def test_a_search_with_plugins_relative_paths_failures_and_a_resume(cli, experiment, planted):
    rates = {"grid": [1e-6, 0.02]}
    fusions = [{"type": "broken"}, {"type": "film", "hidden_size": {"grid": [0, 4]}}]
    search = {"method": "grid", "space": {"model.fusion": {"grid": fusions}, "stages.supervised.optimizer.lr": rates}}
    write_search(experiment, planted, search, epochs=40, validate_every=40)
    Path("broken.py").write_text(BROKEN)
    shutil.copy(PLUGINS / "summkit_film.py", "film.py")
    arguments = ["tune", "search.json", "--plugin", "broken.py", "--plugin", "film.py"]

    first = Command(*arguments, "--set", "search.concurrent=1")
    first.wait_until(Path("runs/search/trials/005/checkpoints/last.safetensors").exists)
    first.process.send_signal(signal.SIGINT)
    assert "--resume" in first.finish(code=130).err
    assert "already holds a run" in cli(*arguments, fails=True).err
    out = Command(*arguments, "--resume").finish().out
    assert out.strip().startswith("Trials on the validation split")

    results = json.loads(Path("runs/search/results.json").read_text())
    ranked = [(row["trial"], row["status"]) for row in results["trials"]]
    assert ranked == [(6, "finished"), (5, "finished"), *((number, "failed") for number in (1, 2, 3, 4))]
    assert "Trial 1 failed: ValueError: this fusion is out of order" in out
    assert "model.fusion.hidden_size: Input should be greater" in out
    assert [row["step"] for row in metrics(Path("runs/search/trials/005"), split="validation")] == [40, 80, 120]
    assert not any(json.loads(path.read_text())["scores"] for path in Path().glob("runs/search/trials/*/results.json"))

    page = cli("report", "runs/search", "-o", "-").out
    assert "search, trial 6" in page and "failed: ValueError: this fusion is out of order" in page

    evaluated = json.loads(cli("evaluate", "runs/search", "data", "--plugin", "film.py", "--json").out)
    assert evaluated["rouge2"] == results["scores"]["model"]["rouge2"] > 95
    assert summkit.train("runs/search/best.json").results["scores"] == results["scores"]


def test_asha_stops_a_poor_trial_of_two_workers_and_frees_them(experiment, planted):
    search = {
        "method": "grid",
        "asha": {"grace": 2},
        "space": {"stages.supervised.optimizer.lr": {"grid": [0.02, 1e-6, 0.03]}},
    }
    write_search(experiment, planted, search, epochs=100, validate_every=25, patience=None)
    Command("tune", "search.json", "--workers", 2).finish()
    trials = read_trials(Path("runs/search"))
    assert [trial.status for trial in trials[:2]] == ["finished", "stopped"]
    assert trials[2].best(Path("runs/search"))["score"] > 90
    steps = [metrics(trial.folder(Path("runs/search")))[-1]["step"] for trial in trials]
    assert steps[1] < steps[0] == 300


@pytest.mark.parametrize(
    ("search", "message"),
    [(None, "no search block"), ({"space": {"model.dropuot": {"range": [0, 1]}}}, "Did you mean 'dropout'?")],
)
def test_a_mistaken_search_fails_before_ray_starts(cli, experiment, planted, search, message):
    write_search(experiment, planted, search)
    assert message in cli("tune", "search.json", fails=True).err


def test_the_bundled_search_previews_its_trials(cli, planted):
    out = cli("tune", "tune_tae", "--data", planted, "--trials", 3, "--dry-run").out
    assert [line.split(":")[0] for line in out.splitlines() if "model.dropout=" in line] == [
        "Trial 1",
        "Trial 2",
        "Trial 3",
    ]

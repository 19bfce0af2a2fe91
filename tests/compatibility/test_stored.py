"""What a release stored opens, whole, in every later one. storing.py made these files."""

import json
import shutil
from functools import partial
from pathlib import Path

import pytest

import summkit
from summkit.config.experiment_files import read_experiment
from summkit.config.migration import without_retired
from summkit.data import corpus
from summkit.training import run_folder
from summkit.training.reading import load_experiment
from summkit.training.search.trials import read_trials
from tests.compatibility.storing import STORED, outputs
from tests.helpers import DOC, SENTENCES, metrics, parse_rows
from tests.training import QUICK

VERSIONS = sorted(path.name for path in STORED.iterdir())


def expected(version):
    return json.loads((STORED / version / "expected/outputs.json").read_text())


@pytest.fixture(params=VERSIONS)
def stored(request):
    """A copy, as the working directory."""
    shutil.copytree(STORED / request.param, ".", dirs_exist_ok=True)


@pytest.mark.parametrize(("version", "name"), [(version, name) for version in VERSIONS for name in expected(version)])
def test_a_model_gives_what_it_gave(version, name):
    documents = [row["document"] for row in parse_rows((STORED / version / "data/test.jsonl").read_text())]
    found = outputs(summkit.load(STORED / version / name, device="cpu", precision="fp32"), documents)
    assert found == {key: pytest.approx(values, abs=1e-3) for key, values in expected(version)[name].items()}


def test_an_interrupted_run_goes_on_as_it_began_to_the_end_of_the_unbroken_one(stored, capsys, monkeypatch):
    """Since then two versions have risen, and the experiment has become readable and lost its splitter."""
    monkeypatch.setattr(corpus, "CACHE_VERSION", corpus.CACHE_VERSION + 1)
    monkeypatch.setattr(run_folder, "FORMAT_VERSION", run_folder.FORMAT_VERSION + 1)
    config = json.loads(Path("interrupted/config.json").read_text())
    del config["model"]["splitter"]
    Path("mine.json").write_text(json.dumps(config | {"model": config["model"] | {"readable": True}}))
    resume = partial(summkit.train, "mine.json", data="data", output="interrupted", resume=True)
    run, said = resume(), capsys.readouterr().err
    assert "Resuming stage supervised after step 10" in said and "model.readable=false" in said
    assert len(run.load().summarize(f"Harbour news\n\n{DOC}", sentences=9).sentences) == len(SENTENCES) + 1
    with pytest.raises(summkit.SummkitError, match=r"changed:\n  - model.dropout: 0.0 is now 0.1\nTo"):
        resume(overrides={"model.dropout": 0.1})
    losses = ([row["loss"] for row in metrics(Path(run), stage="supervised")] for run in ("interrupted", "run"))
    assert next(losses) == pytest.approx(next(losses), rel=0.01)


def test_a_run_is_fine_tuned_and_lends_its_topics(stored):
    overrides = QUICK | {"topics_from": "run", "stages.supervised.max_steps": 1}
    tuned = summkit.train("run/config.json", data="data", start_from="run", overrides=overrides)
    best = json.loads(Path("run/results.json").read_text())["best"]["metrics"]
    assert metrics(tuned.folder, stage="start")[0]["loss"] == pytest.approx(best["loss"], rel=1e-3)


def test_runs_and_searches_are_compared_and_reported(stored, cli, monkeypatch):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: None)  # tests/report looks at the plots.
    score = json.loads(Path("run/results.json").read_text())["scores"]["model"]["rouge1"]
    cli("evaluate", "run", "data", "--scores", "today.json")
    systems = json.loads(cli("compare", "run", "today.json", "--json").out)["systems"]
    assert [each["scores"]["rouge1"]["mean"] for each in systems] == pytest.approx([score, score], abs=1e-3)
    page = cli("report", "run", "interrupted", "search", "-o", "-").out
    assert f"{score:.2f}" in page
    assert "search, trial 1" in page
    assert [trial.status for trial in read_trials(Path("search"))] == ["finished"]


def leaves(value, path=()):
    return (
        [leaf for key in value for leaf in leaves(value[key], (*path, key))] if type(value) is dict else [(path, value)]
    )


def test_experiment_files_keep_every_setting(stored):
    for path in [*Path("experiments").iterdir(), Path("search/best.json"), Path("search/config.json")]:
        written = {key: value for key, value in without_retired(read_experiment(path)).items() if key != "data"}
        resolved = leaves(load_experiment(path, data="data").config())
        assert [leaf for leaf in leaves(written) if leaf not in resolved] == []


@pytest.mark.parametrize(("version", "readable"), [(1, False), (2, True), (None, True)])
def test_an_experiment_of_format_2_may_name_the_versions_of_its_rules(version, readable):
    config = read_experiment(STORED / "2/experiments/flow_bart_small.jsonnet")
    assert config["model"]["splitter"]["version"] == config["model"]["method_version"] == 1
    config["model"]["method_version"] = version
    Path("mine.json").write_text(json.dumps(config))
    model = load_experiment("mine.json", data=STORED / "2/data").config()["model"]
    assert model["readable"] is readable and "version" not in model["splitter"]


def test_an_interrupted_run_refuses_other_rows(stored):
    with Path("data/train.jsonl").open("a") as file:
        file.write('{"document": "One more.", "summary": "More."}\n')
    with pytest.raises(summkit.SummkitError, match="the data has changed"):
        summkit.train("interrupted/config.json", data="data", output="interrupted", resume=True)

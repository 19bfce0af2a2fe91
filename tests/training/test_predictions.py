"""A run keeps its predictions, and scoring them again gives its own scores."""

import json
import shutil
from pathlib import Path

import pytest

import summkit
from summkit.config.validation import resolve
from summkit.data import corpus
from summkit.data.readers import Reader
from summkit.text import Splitter
from tests.compatibility.storing import STORED
from tests.helpers import parse_rows, write_rows
from tests.training import ONE_STAGE

LETTERS = """
from summkit.metrics import Metric

@Metric.register("sizes", override=True)
class Letters(Metric):
    needs_document = True

    def __call__(self, case):
        return {"letters": len(case.summary), "document_letters": len(case.document)}
"""


def kept(run):
    return parse_rows((run.folder / "predictions.jsonl").read_text())


def same_scores(found, run, system="model"):
    wanted = run.results["scores"][system]
    return (found.count, found.rouge1, found.rouge2) == pytest.approx(
        [wanted[k] for k in ("count", "rouge1", "rouge2")]
    )


def test_they_are_the_models_summaries_and_take_another_metric_without_it(cli, trained, planted):
    tests, model = parse_rows((planted / "test.jsonl").read_text()), trained.load()
    summaries = [model.summarize(row["document"]).text for row in tests]
    assert [(row["id"], row["summary"]) for row in kept(trained)] == [
        (row["id"], summary) for row, summary in zip(tests, summaries, strict=True)
    ]
    assert not list(trained.archive.rglob("*.jsonl"))
    shutil.copytree(trained.folder, "run", ignore=shutil.ignore_patterns("model", "checkpoints"))
    Path("letters.py").write_text(LETTERS)
    for arguments in (["run"], ["run/predictions.jsonl", planted], ["run", planted / "test.jsonl"]):
        done = cli("score", *arguments, "--metric", "sizes", "--plugin", "letters.py", "--json")
        found = json.loads(done.out)
        assert found["other"]["letters"] == pytest.approx(sum(map(len, summaries)) / len(tests)) and not done.err
        assert found["rouge1"] == pytest.approx(trained.results["scores"]["model"]["rouge1"])
    assert same_scores(summkit.score("run/baselines/lead_3.jsonl", planted), trained, "lead_3")
    cli("evaluate", "lead", planted, "--predictions", "run/predictions.jsonl")
    assert "not the scores that the run ended with" in cli("score", "run").err


@pytest.mark.parametrize("name", ["light", "network"])
def test_a_run_on_some_rows_without_ids_is_scored_on_just_those(cli, experiment, planted, name):
    shutil.copytree(planted, "data")
    tests = [
        {key: row[key] for key in ("document", "summary")} for row in parse_rows((planted / "test.jsonl").read_text())
    ]
    tests[1]["summary"] = ""
    write_rows(Path("data/test.jsonl"), tests)
    chosen, overrides = ("light", {}) if name == "light" else (experiment, ONE_STAGE)
    run = summkit.train(chosen, data="data", overrides=overrides | {"data.limit": 5})
    assert [row["id"] for row in kept(run)] == ["1", "3", "4", "5"]
    for references in (None, "data", "data/test.jsonl"):
        assert same_scores(summkit.score(run.folder / "predictions.jsonl", references), run)
    assert "scored 4 of the 12 rows" in cli("score", run.folder, "data").err
    assert "4 predictions but" in cli("score", run.folder, "data/train.jsonl", fails=True).err
    write_rows(run.folder / "predictions.jsonl", kept(run)[:3])
    assert "3 predictions but" in cli("score", run.folder, "data", fails=True).err
    shutil.move("data", "moved")
    assert "name it as the references" in cli("score", run.folder, fails=True).err


@pytest.mark.parametrize("teacher", [None, "lead"])
def test_rows_that_were_held_out_of_one_file_are_found_again(planted, teacher):
    columns = ["document"] if teacher else ["document", "summary"]
    rows = [{key: row[key] for key in columns} for row in parse_rows((planted / "train.jsonl").read_text())]
    run = summkit.train("light", data=write_rows(Path("my.jsonl"), rows[:30]), teacher=teacher)
    found = summkit.score(run)
    assert same_scores(found, run) and found.signature == run.results["scores"]["model"]["signature"]
    assert teacher or same_scores(summkit.score(run, "my.jsonl"), run)


def test_a_run_of_an_earlier_release_says_how_to_get_them(cli):
    shutil.copytree(STORED / "2/run", "run")
    assert "--predictions run/predictions.jsonl" in cli("score", "run", STORED / "2/data", fails=True).err
    wanted = summkit.evaluate("run", STORED / "2/data", predictions="run/predictions.jsonl")
    assert summkit.score("run", STORED / "2/data").rouge1 == wanted.rouge1
    assert "not a finished run" in cli("score", "run/model", fails=True).err
    assert "Name the references" in cli("score", STORED / "2/data/test.jsonl", fails=True).err


def test_files_that_are_read_at_once_are_numbered_as_one_table(monkeypatch):
    monkeypatch.setattr(corpus, "SHARD_CHARACTERS", 200)
    for part in range(3):
        rows = [{"document": f"Pump {part}{n} failed. " * 4, "summary": "" if n == 2 else "Failed."} for n in range(4)]
        write_rows(Path(f"data/train-{part}.jsonl"), rows)
    source = resolve(Reader, {"path": "data", "validation": "data/train-0.jsonl"})
    prepared = corpus.Corpus.prepare(source, resolve(Splitter, {}), Path("cache"))
    assert len(list(prepared.folder.glob("text/train-*.json"))) == 3
    assert prepared.ids("train") == "1 2 4 5 6 8 9 10 12".split()

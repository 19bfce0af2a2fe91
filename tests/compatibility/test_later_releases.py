"""The changes that later releases will make, made here and now. What is stored must survive each."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import summkit
from summkit.config import versions
from summkit.config.options import options_of
from summkit.data import corpus
from summkit.documents.tables import fields
from summkit.text.splitting.rules import RuleSplitter
from tests.compatibility.interrupting import STUDY, UNFINISHED
from tests.compatibility.storing import STORED
from tests.helpers import DOC, SENTENCES, metrics, parse_rows

VERSIONS = sorted(path.name for path in STORED.iterdir())


def change_the_cache(monkeypatch):
    monkeypatch.setattr(corpus, "CACHE_VERSION", corpus.CACHE_VERSION + 1)


def add_splitter_options(monkeypatch):
    class Later(RuleSplitter):
        def __init__(self, *, dialect: str | None = None, longest: int = 400, **others):
            super().__init__(**others)

    monkeypatch.setitem(RuleSplitter._registry[summkit.text.Splitter], "rules", Later)
    assert {"dialect", "longest", "line_breaks"} <= options_of(summkit.text.Splitter.by_name("rules")).keys()


def add_a_field_role(monkeypatch):
    monkeypatch.setitem(fields._NAMES, "mood", ["mood"])
    monkeypatch.setattr(fields.Fields, "mood", None, raising=False)


def change_the_sentence_rules(monkeypatch):
    """The next version takes a whole text for one sentence."""
    newest, split = versions.NEWEST["sentences"] + 1, RuleSplitter.split
    monkeypatch.setitem(versions.NEWEST, "sentences", newest)
    monkeypatch.setattr(
        RuleSplitter,
        "split",
        lambda self, text: [(0, len(text))] if self.rules_version == newest else split(self, text),
    )


@pytest.fixture
def later_release(monkeypatch):
    for change in (change_the_cache, add_splitter_options, add_a_field_role, change_the_sentence_rules):
        change(monkeypatch)


def losses(run):
    return [row["loss"] for row in metrics(Path(run), stage="supervised")]


@pytest.mark.parametrize("version", VERSIONS)
def test_a_run_resumes_from_a_file_that_names_none_of_it(version, later_release, capsys):
    shutil.copytree(STORED / version, ".", dirs_exist_ok=True)
    config = json.loads(Path("interrupted/config.json").read_text())
    del config["model"]["splitter"]
    Path("mine.json").write_text(json.dumps(config))
    run = summkit.train("mine.json", data="data", output="interrupted", resume=True)
    assert "Resuming stage supervised after step 10" in capsys.readouterr().err
    assert losses("interrupted") == pytest.approx(losses("run"), rel=0.01)
    assert run.results["scores"]["model"]["settings"]["versions"]["sentences"] < versions.NEWEST["sentences"]


def test_a_study_adds_a_seed_to_the_same_system(later_release, cli):
    shutil.copytree(UNFINISHED / "1", ".", dirs_exist_ok=True)
    systems = json.loads(cli(*STUDY, "--json").out)["systems"]
    assert [each["seeds"] for each in systems if each["name"] == "tiny"] == [[1, 2]]
    assert json.loads(Path("study/tiny.seed2.json").read_text())["versions"] == {"sentences": 1}


@pytest.mark.parametrize("version", VERSIONS)
def test_an_archive_keeps_its_rules_while_a_method_takes_the_newest(version, later_release):
    assert len(summkit.load(STORED / version / "run").summarize(DOC, sentences=9).sentences) == len(SENTENCES)
    assert len(summkit.load("lead").summarize(DOC, sentences=9).sentences) == 1


def test_scores_name_their_rules_and_rouge_keeps_its_own(cli, planted, monkeypatch):
    cli("evaluate", "lead", planted, "--scores", "before.json", "--predictions", "lead.jsonl")
    before = cli("score", "lead.jsonl", planted, "--json").out
    change_the_sentence_rules(monkeypatch)
    cli("evaluate", "lead", planted, "--scores", "after.json")
    assert "chose from different sentences" in cli("compare", "before.json", "after.json").err
    assert cli("score", "lead.jsonl", planted, "--json").out == before


def test_the_same_rows_in_another_kind_of_file_are_the_same_data(experiment, planted):
    summkit.train(experiment, output="run")
    Path("saved").mkdir()
    for source in planted.glob("*.jsonl"):
        rows = [(row["document"], row["summary"]) for row in parse_rows(source.read_text())]
        with Path("saved", source.name).with_suffix(".csv").open("w", newline="") as file:
            csv.writer(file).writerows([("Article", "Highlights"), *rows])
    summkit.train(experiment, data="saved", output="run", resume=True)
    with Path("saved/validation.csv").open("a") as file:
        file.write("One more.,More.\n")
    with pytest.raises(summkit.SummkitError, match="the data has changed"):
        summkit.train(experiment, data="saved", output="run", resume=True)


@pytest.mark.parametrize("key", ["model.version", "model.splitter.version"])
def test_rules_of_a_later_release_are_refused(key):
    with pytest.raises(summkit.SummkitError, match="Upgrade summkit"):
        summkit.load("lead", overrides={key: 99})


@pytest.mark.parametrize("version", VERSIONS)
def test_a_run_resumes_as_it_began_though_its_experiment_is_now_readable(version):
    shutil.copytree(STORED / version, ".", dirs_exist_ok=True)
    config = json.loads(Path("interrupted/config.json").read_text())
    config["model"]["readable"] = True
    Path("mine.json").write_text(json.dumps(config))
    run = summkit.train("mine.json", data="data", output="interrupted", resume=True)
    assert len(run.load().summarize(f"Harbour news\n\n{DOC}", sentences=9).sentences) == len(SENTENCES) + 1

import json
import shutil
from pathlib import Path
from statistics import fmean

import lxml.html
import pytest

from summkit.testing import tiny_experiment
from tests.helpers import parse_rows
from tests.training.test_predictions import LETTERS


@pytest.fixture
def study(cli, planted):
    for name, fusion in (("plain", "none"), ("topical", "tr")):
        config = tiny_experiment(planted)
        config["model"]["fusion"]["type"] = fusion
        config["stages"] = {"supervised": config["stages"]["supervised"]}
        Path(f"{name}.json").write_text(json.dumps(config))
    return lambda *options, fails=False: cli("study", "plain.json", "topical.json", *options, fails=fails)


def test_a_study_continues_elsewhere_from_its_small_files(cli, study, planted):
    study("--seeds", 1, "-o", "here")
    stored = json.loads(Path("here/plain.seed1.json").read_text())
    assert stored["config"]["model"].pop("reranker") is None  # As if it had run before that option existed.
    Path("here/plain.seed1.json").write_text(json.dumps(stored))
    shutil.copytree("here", "there", ignore=shutil.ignore_patterns("runs"))
    moved = ("--data", shutil.copytree(planted, "moved"), "-o", "there", "--seeds", 2)
    for path in Path("there").iterdir():
        assert str(planted) not in path.read_text() and "ferry" not in path.read_text()
    assert study(*moved, "--dry-run").out.split() == ["plain.seed2", "topical.seed2"]

    cli("evaluate", "lexrank", planted, "--scores", "there/lexrank.json")
    result = json.loads(study(*moved, "--json").out)
    assert sorted(path.name for path in Path("there/runs").glob("*seed*")) == ["plain.seed2", "topical.seed2"]
    systems = {each["name"]: each for each in result["systems"]}
    assert list(systems)[-4:] == ["lexrank", "plain", "topical", "oracle"] and result["baseline"] == "plain"
    runs = ["here/runs/topical.seed1", "there/runs/topical.seed2"]
    scores = [json.loads(Path(run, "results.json").read_text())["scores"]["model"]["rouge1"] for run in runs]
    assert scores[0] != scores[1] and systems["topical"]["seeds"] == systems["plain"]["seeds"] == [1, 2]
    assert systems["topical"]["scores"]["rouge1"]["mean"] == pytest.approx(fmean(scores), abs=1e-3)

    for arguments in (["there"], runs):
        compared = json.loads(cli("compare", *arguments, "--json").out)["systems"]
        assert {each["name"]: each["scores"] for each in compared}["topical"] == systems["topical"]["scores"]

    assert "model.dropout: 0.0 is now 0.1" in study(*moved, "--set", "model.dropout=0.1", fails=True).err
    with Path("moved/train.jsonl").open("a") as file:
        file.write('{"document": "One more.", "summary": "More."}\n')
    assert "from other data" in study(*moved, fails=True).err


def test_the_table_keeps_the_order_given_has_the_baselines_and_takes_another_metric(cli, study, monkeypatch):
    command = ["study", "topical.json", "plain.json", "--seeds", 1]
    result = json.loads(cli(*command, "--json").out)
    assert json.loads(cli("compare", "study", "--json").out) == result and result["baseline"] == "topical"
    own = json.loads(Path("study/runs/topical.seed1/results.json").read_text())["scores"]
    rows = {
        "Lead-3": "lead_3",
        "Lead, equal length to topical": "lead_equal_length",
        "default method": "default_method",
    }
    rows[f"default method, {own['default_method_words']['settings']['words']} words"] = "default_method_words"
    means = {each["name"]: each["scores"]["rouge1"]["mean"] for each in result["systems"]}
    assert list(means)[-3:] == ["topical", "plain", "oracle"]
    assert [means[name] for name in rows] == pytest.approx([own[key]["rouge1"] for key in rows.values()], abs=1e-3)

    Path("sizes.py").write_text(LETTERS)
    Path("study/default_method.json").unlink()  # As in a study of an earlier release.
    shutil.move("study/runs/plain.seed1", "elsewhere")
    monkeypatch.setattr("summkit.api.jobs.study.launch", None)
    shutil.rmtree("study/runs/topical.seed1/model")
    done = cli(*command, "--plugin", "sizes.py", "--metric", "sizes", "--json")
    letters = {each["name"]: each["scores"].get("letters") for each in json.loads(done.out)["systems"]}
    for name, file in {"topical": "predictions", "default method": "baselines/default_method"}.items():
        kept = parse_rows(Path(f"study/runs/topical.seed1/{file}.jsonl").read_text())
        assert letters[name]["mean"] == pytest.approx(fmean(len(row["summary"]) for row in kept))
    assert letters["plain"] is None and "plain.seed1 gets no sizes" in done.err
    assert "A dash is" in cli("compare", "study").out

    shutil.move("elsewhere", "study/runs/plain.seed1")
    done = cli(*command, "--plugin", "sizes.py", "--metric", "sizes", "--measure", "letters", "--json")
    assert all(list(each["scores"]) == ["letters"] for each in json.loads(done.out)["systems"])
    assert "topical.seed1" not in done.err

    monkeypatch.setattr("summkit.api.report.run_page._plot", lambda *_: "")
    page = lxml.html.fromstring(cli("report", "study", "-o", "-").out)
    assert page.xpath("//tr[@class='own']/td[1]/text()") == page.xpath("(//p[@class='key'])[1]/span/text()")
    assert page.xpath("//table[@class='records']/tr[td='model.fusion.type']/td/text()")[1:] == ['"tr"', '"none"']
    (table,) = page.xpath("//table[starts-with(caption, 'Differences from the default method')]")
    gain = means["plain"] - max(own[key]["rouge1"] for key in ("default_method", "default_method_words"))
    assert float(table.xpath("tr[td='plain']/td[3]/text()")[0]) == pytest.approx(gain, abs=0.01)


def test_mistakes_come_before_any_training(study):
    for options, message in (
        (["--set", "seed=3"], "--seeds"),
        (["--set", "final_split=null"], "nothing to tabulate"),
        (["--baseline", "plane"], "'plain'"),
        (["--format", "pdf"], "not a format"),
        (["--metric", "bertscor"], "'bertscore'"),
        (["other/plain.json"], "same name"),
    ):
        assert message in study(*options, fails=True).err
    assert not Path("study").exists()


PLUGIN = """
from summkit.fusion import Fusion

@Fusion.register("scaled", override=True)
class Scaled(Fusion):
    def forward(self, states, topics, contexts):
        return states * {}
"""


def test_results_of_a_plugin_that_has_been_edited_are_not_passed_off(cli, study):
    config = json.loads(Path("topical.json").read_text())
    config["model"]["fusion"] = "scaled"
    Path("topical.json").write_text(json.dumps(config | {"plugins": ["scaled.py"]}))
    Path("scaled.py").write_text(PLUGIN.format(1))
    cli("study", "topical.json", "--seeds", 1)
    assert "1 have finished" in cli("study", "topical.json", "--seeds", 1).err
    Path("scaled.py").write_text(PLUGIN.format(2))
    assert "code of a plugin" in cli("study", "topical.json", "--seeds", 1, fails=True).err
    again = cli("train", "topical.json", "-o", "study/runs/topical.seed1", "--resume", fails=True)
    assert "code of a plugin" in again.err

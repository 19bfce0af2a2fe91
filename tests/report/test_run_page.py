import base64
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import lxml.html
import pytest

import summkit
from summkit.api.report import run_page
from summkit.summarizer import Sentence, Summary
from summkit.text import Candidates
from summkit.training.results.positions import Positions
from tests.helpers import parse_rows, write_rows

STORED = Path(__file__).parents[1] / "compatibility" / "stored"
MARKUP = "<script>alert(1)<b>&amp;$x^$"


@pytest.fixture(autouse=True)
def one_real_plot(monkeypatch):
    """Drawing takes most of a report's time, so each page repeats its first plot."""
    drawn, plot = [], run_page._plot

    def repeated(*arguments):
        drawn[:] = drawn or [plot(*arguments)]
        return drawn[0]

    monkeypatch.setattr(run_page, "_plot", repeated)


def page_of(cli, *runs):
    cli("report", *runs)
    return lxml.html.parse("report.html").getroot()


def rows(page):
    return [[cell.text_content() for cell in row] for row in page.iter("tr")]


def test_the_page_of_two_runs(cli, trained, experiment, planted):
    data = shutil.copytree(planted, "data")
    tests = parse_rows((planted / "test.jsonl").read_text())
    write_rows(Path(data, "test.jsonl"), [row | {"summary": f"{row['summary']} {MARKUP}"} for row in tests])
    other = summkit.train(experiment, data=data, output=MARKUP, overrides={"model.fusion.type": "gated"})
    page = page_of(cli, trained.folder, other.folder)

    assert not page.xpath("//script | //b | //link") and page.findtext(".//h1") == f"tiny, {MARKUP}"
    table = rows(page)
    for run, name in ((trained, "tiny"), (other, MARKUP)):
        labels = {"model": name, "lead_3": "Lead-3", "lead_equal_length": "Lead, equal length", "oracle": "oracle"}
        for system, label in labels.items():
            score = run.results["scores"][system]["rouge1"]
            assert any(row[:2] == [label, "1"] and abs(float(row[2].split()[0]) - score) < 0.01 for row in table)
    assert ["model.fusion.type", '"tr"', '"gated"'] in table and not any(row[0] == "seed" for row in table)

    titles = [caption.text for caption in page.iter("figcaption")]
    assert {"validation ROUGE-1", "reward", "gate openness", "topic diversity"} <= set(titles)
    assert [heading.text for heading in page.iter("h3")] == ["Stage topics", "Stage supervised", "Stage actor_critic"]
    for image in page.iter("img"):
        assert ElementTree.fromstring(base64.b64decode(image.get("src").partition(",")[2])).tag.endswith("svg")
    topics = json.loads(cli("topics", trained.folder, "--json").out)["topics"]
    assert [item.text.split() for item in page.xpath("//ol")[0]] == topics

    scores = json.loads((other.folder / "scores" / "model.json").read_text())["columns"]["rouge1"]
    examples = rows(page.xpath("//details")[-1])[1:]
    assert [float(examples[place][1]) for place in (0, -1)] == [round(max(scores), 1), round(min(scores), 1)]
    assert all(row[3] == f"{tests[int(row[0]) - 1]['summary']} {MARKUP}" for row in examples)


def gains(page):
    """Over Lead at equal length, by run and measure."""
    found = page.xpath("//table[caption='Differences from Lead at equal length']")
    return {(name, measure): float(gain) for table in found for name, measure, gain, *_ in rows(table)[1:]}


def with_equal_lead(version, name, scores_of):
    """A copy of a stored run. Its Lead at equal length is perfect, as its model is, so it is given other scores."""
    run = shutil.copytree(STORED / version / "run", Path(name))
    shutil.copy(run / "scores" / f"{scores_of}.json", run / "scores" / "lead_equal_length.json")
    results = json.loads((run / "results.json").read_text())
    results["scores"]["lead_equal_length"] = results["scores"][scores_of]
    (run / "results.json").write_text(json.dumps(results))
    return run


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_stored_run_is_measured_against_lead_at_equal_length(cli, version):
    page = page_of(cli, with_equal_lead(version, "old", "lead_3"))
    means = {row[0]: row[2] for row in rows(page.find(".//table"))}
    assert list(means)[1:3] == ["Lead-3", "Lead, equal length"] and means["Lead, equal length"].startswith("48.05 ±")
    assert gains(page) == {("old", "ROUGE-1"): 51.95, ("old", "ROUGE-2"): 54.26, ("old", "ROUGE-Lsum"): 51.95}
    assert page.xpath("//dl/div[2]/*/text()")[:3] == ["ROUGE-2", "100.00", "+54.26 against Lead at equal length"]


def test_each_run_has_its_own_lead_at_equal_length_or_none(cli):
    runs = [with_equal_lead("2", *each) for each in (("ahead", "lead_3"), ("level", "model"), ("bare", "model"))]
    Path("bare/scores/lead_equal_length.json").unlink()
    page = page_of(cli, *runs)
    found = {name: gain for (name, measure), gain in gains(page).items() if measure == "ROUGE-1"}
    assert found == {"ahead": 51.95, "level": 0}
    leads = {row[0]: row[2].split()[0] for row in rows(page) if row[0].startswith("Lead, ")}
    assert leads == {"Lead, equal length to ahead": "48.05", "Lead, equal length to level": "100.00"}
    alone = page_of(cli, "bare")
    assert not gains(alone) and alone.xpath("//tr[@class='own']/td[1]/text()") == ["bare"]


def test_a_run_is_tested_against_the_default_method_and_its_kept_step_is_ringed(cli, trained, monkeypatch):
    plots = []
    monkeypatch.setattr(run_page, "_plot", lambda lines, label: plots.append(lines) or "")
    page, scores, best = page_of(cli, trained.folder), trained.results["scores"], trained.results["best"]
    gain = scores["model"]["rouge1"] - max(scores[key]["rouge1"] for key in ("default_method", "default_method_words"))
    (table,) = page.xpath("//table[starts-with(caption, 'Differences from the default method')]")
    assert rows(table)[1][:3] == ["tiny", "ROUGE-1", f"{gain:+.2f}"]
    assert page.xpath("//dl/div[1]/dd[3]/text()") == [f"{gain:+.2f} against the default method"]

    titles = [tuple(figure.xpath("../../h3/text() | figcaption/text()")) for figure in page.xpath("//div/div/figure")]
    rings = {title: line[:2] for title, lines in zip(titles, plots, strict=False) for line in lines if line[3] == "o"}
    assert {stage for stage, _ in rings} == {f"Stage {best['stage']}"}
    assert rings[f"Stage {best['stage']}", "validation ROUGE-1"] == ([best["step"]], [best["metrics"]["rouge1"]])


def test_a_run_that_is_still_going_has_its_curves(cli, trained):
    run = shutil.copytree(trained.folder, Path("going"), ignore=shutil.ignore_patterns("results.json", "details.json"))
    with (run / "metrics.jsonl").open("a") as file:
        file.write('{"stage": "supervised", "split": "train", "step": 1, "fusion_drift": 0.5}\n{"stage": "supervi')
    page = page_of(cli, run)
    assert "not finished" in page.text_content() and "fusion drift" in page.xpath("//figcaption/text()")
    assert [heading.text for heading in page.iter("h2")] == ["Learning curves"]
    assert "not the folder of a run" in cli("report", run / "model", fails=True).err
    assert "is an input" in cli("report", run, "-o", run / "config.json", fails=True).err


def test_positions_are_tenths_of_the_text():
    positions = Positions()
    positions.add(
        Candidates.split("x" * 200), Summary([Sentence("x", start, start + 1, 0) for start in (0, 19, 20, 199)])
    )
    assert positions.counts == [2, 1, 0, 0, 0, 0, 0, 0, 0, 1]

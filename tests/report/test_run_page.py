import base64
import json
import shutil
from pathlib import Path
from xml.etree import ElementTree

import lxml.html

import summkit
from summkit.evaluation.samples import Positions
from summkit.summarizer import Sentence, Summary
from summkit.text import Document
from tests.helpers import parse_rows, write_rows

MARKUP = "<script>alert(1)<b>&amp;$x^$"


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
        for label, system in ((name, "model"), ("Lead-3", "lead_3"), ("oracle", "oracle")):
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


def test_a_run_that_is_still_going_has_its_curves(cli, trained):
    run = shutil.copytree(trained.folder, Path("going"), ignore=shutil.ignore_patterns("results.json", "details.json"))
    with (run / "metrics.jsonl").open("a") as file:
        file.write('{"stage": "supervi')
    page = page_of(cli, run)
    assert "not finished" in page.text_content()
    assert [heading.text for heading in page.iter("h2")] == ["Learning curves"]
    assert "not the folder of a run" in cli("report", run / "model", fails=True).err
    assert "is an input" in cli("report", run, "-o", run / "config.json", fails=True).err


def test_positions_are_tenths_of_the_text():
    positions = Positions()
    positions.add(Document("x" * 200, []), Summary([Sentence("x", start, start + 1, 0) for start in (0, 19, 20, 199)]))
    assert positions.counts == [2, 1, 0, 0, 0, 0, 0, 0, 0, 1]

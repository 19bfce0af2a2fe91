"""The rating server, and its file."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import summkit
from summkit import SummkitError
from summkit.api.ratings.pairs import read_pairs
from summkit.metrics.preferences import QUESTIONS
from tests.helpers import parse_rows, write_rows
from tests.rating.conftest import STUDY, saved, study_app, write_study
from tests.server.serving import call, serving


def post(url, path, headers=None, **fields):
    return call(url, path, json.dumps(fields), headers)


def view(url, rater="Ann", number=0):
    return post(url, "/view", rater=rater, number=number).json


def answer(url, shown, criterion="fluency", choice=None, rater="Ann"):
    """By default, prefer the heron."""
    choice = choice or ("1" if "mended" in shown["summaries"][0] else "2")
    fields = {"number": shown["number"], "seen": shown["seen"], "criterion": criterion, "choice": choice}
    return post(url, "/answer", rater=rater, **fields)


@pytest.fixture
def one_rating():
    with serving(study_app()) as url:
        answer(url, view(url))
    return Path("ratings.jsonl").read_bytes()


def test_the_command_is_blind_and_goes_on_after_a_kill():
    command = [sys.executable, "-m", "summkit", "rate", *STUDY, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
            first, second = view(url), view(url, number=2)
            replies = [answer(url, first, criterion) for criterion in QUESTIONS] + [answer(url, second, choice="tie")]
            replies += [call(url, path) for path in ("/", "/static/rate.js", "/openapi.json")]
            replies += [post(url, "/view", rater="Ann", number=1), answer(url, first, "style")]
        finally:
            process.kill()
    assert not re.search("walrus|heron", "".join(f"{each.headers}{each.text}" for each in replies))
    assert "\n" not in "".join(first["summaries"])
    assert [row["preferred"] for row in saved()] == ["heron"] * 3 + ["tie"]
    with serving(study_app(["heron.jsonl", "walrus.jsonl"])) as url:
        assert view(url, " ANN ") == second | {"finished": 1, "choices": {"fluency": "tie"}}
        assert (view(url, "Bo")["number"], view(url, "Bo")["choices"]) == (1, {})


def test_the_order_varies_by_rater_and_by_document():
    write_study(400)
    pairs = read_pairs(STUDY[:2], "docs.jsonl", None, None, {})
    ann, bo = ([pair.order_for(rater)[0] == "heron" for pair in pairs] for rater in ("Ann", "Bo"))
    assert 160 < sum(ann) < 240 and 160 < sum(a == b for a, b in zip(ann, bo, strict=True)) < 240
    assert all(f"{pair.id} " in text for pair in pairs for text in [pair.document, *pair.summaries.values()])
    assert 120 < sum(int(pair.id[4:]) for pair in pairs[:40]) / 40 < 280


def test_raters_on_two_servers_lose_no_answer():
    def rate_all(url, rater):
        while "summaries" in (shown := view(url, rater)):
            assert [answer(url, shown, criterion, rater=rater).status for criterion in QUESTIONS] == [200] * 3

    with serving(study_app()) as one, serving(study_app()) as other, ThreadPoolExecutor(4) as pool:
        list(pool.map(rate_all, [one, other] * 2, ["Ann", "Bo", "Cy", "Di"]))
    assert len({(row["rater"], row["id"], row["criterion"]) for row in saved()}) == 48
    assert {(row["preferred"], row["labelled_by"]) for row in saved()} == {("heron", "person")}


def test_refused_answers_are_not_saved():
    with serving(study_app(token="secret")) as url:
        assert post(url, "/view", rater="Ann").status == post(url, "/answer").status == 401
    with serving(study_app()) as url:
        shown = view(url)
        assert answer(url, shown | {"number": 2}).status == answer(url, shown | {"number": 9}).status == 409
        assert {answer(url, shown, rater=name).status for name in (" ", "\x1b[2J", "n" * 201)} == {422}
        assert post(url, "/answer", {"Sec-Fetch-Site": "cross-site"}).status == 403
        assert saved() == []
        Path("ratings.jsonl").unlink()
        Path("ratings.jsonl").mkdir()
        failed = answer(url, shown)
        assert failed.status == 500 and "ratings.jsonl" not in failed.text and view(url)["choices"] == {}


def test_a_file_of_other_summaries_is_refused(one_rating):
    with pytest.raises(SummkitError, match="or the systems are swapped"):
        study_app(["heron=walrus.jsonl", "walrus=heron.jsonl"])
    with pytest.raises(SummkitError, match="ratings of heron and walrus, not of new and walrus"):
        study_app(["walrus.jsonl", "new=heron.jsonl"])
    with pytest.raises(SummkitError, match=r"heron\.jsonl, line 1 is no rating"):
        study_app(output="heron.jsonl")
    for name, change, message in [("heron", "mended", "has changed"), ("*", "log", "not among the documents")]:
        for path in set(Path().glob(f"{name}.jsonl")) - {Path("ratings.jsonl")}:
            path.write_text(path.read_text().replace(change, "new"))
        with pytest.raises(SummkitError, match=message):
            study_app()
    assert Path("ratings.jsonl").read_bytes() == one_rating


@pytest.mark.parametrize("ending", [b"", b"\r\n\r\n", b'\n{"rat', '\n{"rater": "Zoë'.encode()[:-1], b"\n\0\0"])
def test_a_resaved_or_torn_file_goes_on(one_rating, ending, capsys):
    Path("ratings.jsonl").write_bytes(b"\xef\xbb\xbf" + one_rating.strip() + ending)
    with serving(study_app()) as url:
        assert list(view(url)["choices"]) == ["fluency"]
        answer(url, view(url), "faithfulness")
    assert ("line 2 was cut off" in capsys.readouterr().err) == bool(ending.strip())
    rows = parse_rows("\n".join(filter(None, Path("ratings.jsonl").read_text("utf-8-sig").splitlines())))
    assert [row["criterion"] for row in rows] == ["fluency", "faithfulness"]


def test_nothing_is_added_to_a_file_that_would_be_harmed(one_rating):
    for content, message in [(one_rating.decode().encode("utf-16"), "not in UTF-8"), (b"my notes", "is no rating")]:
        Path("ratings.jsonl").write_bytes(content)
        with pytest.raises(SummkitError, match=message):
            study_app()
        assert Path("ratings.jsonl").read_bytes() == content


def test_summaries_are_matched_by_id_or_else_by_position(cli):
    Path("reports").mkdir()
    for name in ("oak", "elm"):
        Path(f"reports/{name}.txt").write_text(f"The {name} fell. It was old.")
    cli("summarize", "reports", "-m", "lead", "--sentences", 1, "-o", "one/out.jsonl")
    write_rows(Path("two/out.jsonl"), parse_rows(Path("one/out.jsonl").read_text())[::-1])
    found = read_pairs(["one/out.jsonl", "two/out.jsonl"], "reports", None, None, {})
    assert {pair.document[:13]: pair.summaries for pair in found} == {
        text: {"one": text, "two": text} for text in ("The oak fell.", "The elm fell.")
    }
    found = read_pairs([{"a": "heron.jsonl", "b": list("wxyz")}], list("1234"), None, None, {})
    assert {pair.document: pair.summaries["a"][9] + pair.summaries["b"] for pair in found} == dict(
        zip("1234", ["3w", "2x", "1y", "0z"], strict=True)
    )


def test_runs_are_rated_on_the_rows_that_they_scored():
    rows = [{"id": n, "document": f"Pump {n} failed on the ferry.", "summary": f"Pump {n} failed."} for n in range(46)]
    for split, part in {"train": rows[:30], "validation": rows[30:40], "test": rows[40:]}.items():
        write_rows(Path(f"data/{split}.jsonl"), [{"id": split, "document": "No summary.", "summary": ""}, *part])
    run = summkit.train("light", data="data", output="runs/mine")
    for other in ("runs/mine/baselines/lead_3.jsonl", "data/test.jsonl"):
        pairs = read_pairs([run, other], "data", None, None, {})
        assert sorted(pair.id for pair in pairs) == list(map(str, range(40, 46)))
        assert all(list(pair.summaries) == ["mine", Path(other).stem] for pair in pairs)
        assert all(f"Pump {pair.id} " in text for pair in pairs for text in [pair.document, *pair.summaries.values()])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["walrus.jsonl", *STUDY[:1], *STUDY[2:]], "need two names"),
        (["tie=walrus.jsonl", *STUDY[1:]], "neither can be 'tie'"),
        (["short.jsonl", *STUDY[1:]], "short: There are 1 predictions but 4 documents"),
        ([*STUDY, "--endpoint", "http://localhost/v1"], "Add --judge chat:NAME"),
        ([*STUDY, "--judge", "lead"], "is no chat model"),
        ([*STUDY, "--judge", "chat:gpt-4o"], "needs its server's URL"),
        ([*STUDY, "-o", "ratings.jsonl.gz"], "a plain file"),
    ],
)
def test_a_mistake_is_named(cli, arguments, message):
    write_rows(Path("short.jsonl"), [{"summary": "One."}])
    assert message in cli("rate", *arguments, fails=True).err

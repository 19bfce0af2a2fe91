"""A DataFrame, a Dataset, a list or a dict gives what the same rows in a file give."""

import json
from pathlib import Path

import datasets
import numpy as np
import pandas as pd
import pytest

import summkit
from summkit import SummkitError
from summkit.data.sources import Given
from summkit.documents.tables.fields import Fields
from tests.helpers import DOC, SENTENCES, parse_rows, write_rows

QUICK = {"stages": {"topics": None, "actor_critic": None, "supervised.max_steps": 2}, "model.topic_model": None}
QUICK |= {"model.fusion": "none"}
KINDS = {
    "list": list,
    "generator": iter,
    "frame": pd.DataFrame,
    "dataset": datasets.Dataset.from_list,
    "columns": lambda rows: {name: [row[name] for row in rows] for name in rows[0]},
}


@pytest.fixture(scope="module")
def splits(planted):
    return {name: parse_rows((planted / f"{name}.jsonl").read_text()) for name in ("train", "validation", "test")}


def rows_digest(run):
    return json.loads((run.folder / "run.json").read_text())["rows"]


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_table_scores_as_its_file(splits, planted, kind):
    expected = summkit.evaluate("lead", planted, sentences=2)
    for data in (KINDS[kind](splits["test"]), {name: KINDS[kind](rows) for name, rows in splits.items()}):
        found = summkit.evaluate("lead", data, sentences=2)
        assert found == expected and found.by_document == expected.by_document


def test_splits_in_memory_train_the_model_that_their_files_do(experiment, planted, splits):
    data = datasets.DatasetDict({name: datasets.Dataset.from_list(rows) for name, rows in splits.items()})
    mixed = {"train": pd.DataFrame(splits["train"]), "dev": splits["validation"], "test": planted / "test.jsonl"}
    runs = [
        summkit.train(experiment, data=each, output=str(number), overrides=QUICK)
        for number, each in enumerate([planted, data, mixed])
    ]
    assert len({(run.archive / "weights.safetensors").read_bytes() for run in runs}) == 1
    assert len(set(map(rows_digest, runs))) == 1


def test_a_run_on_a_frame_resumes_on_the_same_rows_and_on_no_others(experiment, splits, cli):
    frame = pd.DataFrame(splits["train"]).rename(columns={"document": "first", "summary": "second"})
    how = {
        "output": "run",
        "overrides": QUICK | {"cache": "cache"},
        "document_field": "first",
        "summary_field": "second",
    }
    run = summkit.train(experiment, data=frame, **how)
    assert summkit.train(experiment, data=frame.copy(), resume=True, **how).results == run.results
    assert len(list(Path("cache/given").rglob("*.*"))) == 1
    cli("train", "run/config.json", "-o", "run", "--resume")
    with pytest.raises(SummkitError, match="the data has changed"):
        summkit.train(experiment, data=frame[1:], resume=True, **how)

    held_out = summkit.evaluate(run, frame, split="validation", document_field="first", summary_field="second")
    assert held_out.count < len(frame) / 5
    assert held_out.rouge1 == pytest.approx(run.results["scores"]["model"]["rouge1"])


def test_a_study_reads_a_generator_once(experiment, splits):
    data = {name: iter(rows) for name, rows in splits.items()}
    found = summkit.study(experiment, seeds=2, data=data, overrides=QUICK)
    assert found.count == len(splits["test"]) and found.baseline == "tiny"
    assert found.to_frame().query("system == 'tiny'")["runs"].unique().tolist() == [2]


def test_a_frames_own_values_are_read_as_a_file_would_have_them():
    frame = pd.DataFrame(
        {
            "id": ["007", "008", "009"],
            "Article": [np.array(SENTENCES), DOC, np.nan],
            "Highlights": pd.array([SENTENCES[0], pd.NA, SENTENCES[1]]),
            "when": pd.to_datetime(["2020-01-01", None, "2020-01-03"]),
            3: [b"\xff", object(), np.float32(1)],
        }
    ).set_index("id")
    found = summkit.evaluate("lead", frame, sentences=1, predictions="out.jsonl")
    rows = parse_rows(Path("out.jsonl").read_text())
    assert [(row["id"], row["summary"]) for row in rows] == [("007", SENTENCES[0]), ("008", SENTENCES[0]), ("009", "")]
    assert found.by_document["rouge1"] == [100, 0]
    spilled = Given(frame).spilled(Path("cache"), Fields())["train"]
    assert summkit.evaluate("lead", spilled, sentences=1) == found


def test_a_stream_is_read_no_further_than_the_limit():
    def endless():
        while True:
            yield {"document": DOC, "summary": SENTENCES[0]}

    assert summkit.evaluate("lead", endless(), limit=3).count == 3


ROW = {"document": DOC, "summary": SENTENCES[0]}


@pytest.mark.parametrize(
    ("data", "said"),
    [
        ([], "no rows in data"),
        (pd.DataFrame(columns=list(ROW)), "no rows in data"),
        ([DOC], "data, row 1: expected a dict"),
        (ROW, "columns of equal length"),
        (7, "not as 7"),
        ([ROW, ROW | {"document": b"bytes"}], "data, row 2: the document must be text"),
        ([ROW | {"document": Path("a.pdf")}], "the document must be text"),
        ([{"a": DOC, "b": DOC}], "the document, and no column looks like the summary. The columns are 'a', 'b'"),
        (pd.DataFrame([[DOC] * 3], columns=[*ROW, "summary"]), "Two columns of data have the name 'summary'"),
        ({"train": [ROW], "extra": [ROW]}, "has a split 'extra'"),
        ({"val": [ROW], "dev": [ROW]}, "one split under two names"),
        ({"train": [ROW]}, r"no split 'test' \(found: train\)"),
    ],
)
def test_bad_data_gets_its_cause(data, said):
    with pytest.raises(SummkitError, match=said):
        summkit.evaluate("lead", data)


def test_a_failed_copy_leaves_nothing_in_the_cache():
    with pytest.raises(SummkitError, match="train, row 2"):
        Given({"train": [ROW, DOC]}).spilled(Path("cache"), Fields())
    assert not list(Path("cache").rglob("*.*"))


def test_a_document_stands_wherever_a_text_does():
    Path("a.md").write_text(f"# Harbour news\n\n{DOC}\n")
    document, gist, lead = summkit.read("a.md"), summkit.Document(SENTENCES[0]), summkit.load("lead")
    rows = [{"document": document, "summary": gist}, {"document": document, "summary": [gist, SENTENCES[1]]}]
    for table in (rows, pd.DataFrame(rows), KINDS["columns"](rows)):
        assert summkit.evaluate("lead", table, sentences=1).rouge1 == 100  # The heading is known for one.
    for texts in ([document] * 2, pd.Series([document] * 2), pd.DataFrame(rows), {"text": [document] * 2}):
        assert [each.text for each in lead.summarize_many(texts, sentences=1)] == SENTENCES[:1] * 2
    as_text = summkit.score([gist.text], [gist.text], documents=[document.text], metrics="compression")
    assert summkit.score([gist], [gist], documents=[document], metrics="compression") == as_text


def test_a_string_that_names_a_file_is_no_text():
    Path("a.txt").write_text(DOC)
    with pytest.raises(SummkitError, match=r"'a\.txt' names a file"):
        summkit.score(["a.txt"], [DOC])


def test_a_table_gives_a_summary_for_each_row():
    rows = [{"title": "Ferry", "text": DOC}, {"title": "Pump", "text": SENTENCES[1]}]
    dataset = datasets.Dataset.from_list(rows)
    with pytest.raises(SummkitError, match="Pass its values"):
        summkit.load().summarize_many({"first": DOC})
    for table in (
        pd.DataFrame(rows),
        dataset,
        dataset[:],
        {"text": dataset["text"]},
        write_rows(Path("rows.jsonl"), rows),
    ):
        assert [each.text for each in summkit.load("lead").summarize_many(table, sentences=1)] == SENTENCES[:2]

"""Training on documents whose summaries a teacher writes."""

import json
from pathlib import Path

import pytest

import summkit
from summkit.extractive.methods.lead import Lead
from summkit.training.reading import load_experiment
from summkit.training.setup import prepare_corpus
from tests.helpers import DOC, parse_rows, write_rows
from tests.training import ONE_STAGE, ONE_STAGE_FLAGS


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SUMMKIT_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def read(monkeypatch):
    """The documents that Lead is given. It fails on the 21st, once."""
    seen, rank = [], Lead.rank

    def counted(self, documents, length):
        seen.extend(each.text for each in documents)
        if 21 in range(len(seen) - len(documents) + 1, len(seen) + 1):
            raise summkit.SummkitError("The teacher fell over.")
        return rank(self, documents, length)

    monkeypatch.setattr(Lead, "rank", counted)
    return seen


def unsummarized(count):
    return [{"text": f"Ferry {number} left port. {DOC}"} for number in range(count)]


def references(experiment, data, **teacher):
    overrides = {"teacher": {"model": "lead", "sentences": 1} | teacher}
    corpus = prepare_corpus(load_experiment(experiment, data, overrides).build())
    return sorted(each.references[0] for split in corpus.totals for each in corpus.documents(split))


def test_only_the_missing_summaries_are_written(experiment):
    rows = [row | {"summary": "Mine." if number < 2 else " "} for number, row in enumerate(unsummarized(5))]
    data = write_rows(Path("rows.jsonl"), [*rows, {"text": ""}])
    assert references(experiment, data) == [*(f"Ferry {n} left port." for n in (2, 3, 4)), "Mine.", "Mine."]
    assert references(experiment, data, sentences=2)[0] == "Ferry 2 left port.\nThe ferry stopped on Monday."


def test_what_was_written_before_a_failure_or_for_fewer_rows_is_kept(experiment, read):
    data = write_rows(Path("rows.jsonl"), unsummarized(30))
    with pytest.raises(summkit.SummkitError, match="fell over"):
        references(experiment, data)
    before = len(read)
    assert len(references(experiment, data)) == 30
    assert len(read) - before == 30 - 16
    before = len(read)
    assert len(references(experiment, write_rows(data, unsummarized(31)))) == 31
    assert len(read) - before == 1


def test_a_folder_of_documents(experiment, cli):
    Path("docs").mkdir()
    for number, row in enumerate(unsummarized(4)):
        Path(f"docs/{number}.{'md' if number % 2 else 'txt'}").write_text(
            "```\ncode()\n```\n" * (number % 2) + row["text"]
        )
    assert references(experiment, "docs") == [f"Ferry {number} left port." for number in range(4)]
    test = write_rows(Path("docs/held.jsonl"), [{"document": DOC, "summary": "Mine."}])
    spec = load_experiment(experiment, "docs", {"teacher.model": "lead", "data.test": str(test)})
    assert [each["documents"] for each in prepare_corpus(spec.build()).totals.values()] == [3, 1, 1]
    for data in ("docs", write_rows(Path("rows.jsonl"), unsummarized(4))):
        assert "--teacher MODEL" in cli("train", experiment, "--data", data, fails=True).err


def test_scores_against_a_teacher_say_so_and_real_references_do_not(experiment, planted, trained, cli):
    rows = parse_rows((planted / "train.jsonl").read_text())
    data = write_rows(Path("rows.jsonl"), [{"document": row["document"]} for row in rows])
    result = cli("train", experiment, "--data", data, "--teacher", trained, "-o", "taught", *ONE_STAGE_FLAGS)
    assert f"against the summaries of the teacher {trained.folder}" in result.out
    assert "how like the teacher" in result.err
    assert "|teacher:" in json.loads(Path("taught/scores/model.json").read_text())["signature"]

    overrides = ONE_STAGE | {"data.test": str(planted / "test.jsonl")}
    results = summkit.train(experiment, data=data, teacher=trained, output="real", overrides=overrides).results
    assert "teacher" not in json.dumps([results["scores"], results["warnings"]])
    assert results["validation_teacher"] == str(trained.folder)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--teacher", "leed"], "not a run folder"),
        (["--teacher", "oracle"], "only in evaluate"),
        (["--endpoint", "http://127.0.0.1/v1"], "Add --teacher"),
        (["--teacher", "lead", "--set", "teacher.words=5", "--set", "teacher.sentences=1"], "only one of"),
    ],
)
def test_mistakes(experiment, cli, flags, message):
    data = write_rows(Path("rows.jsonl"), unsummarized(4))
    assert message in cli("train", experiment, "--data", data, *flags, fails=True).err


def test_a_summary_column_in_doubt_is_not_written_over(experiment):
    data = write_rows(Path("rows.jsonl"), [row | {"abstract": "A.", "tldr": "B."} for row in unsummarized(4)])
    with pytest.raises(summkit.SummkitError, match="could be 'abstract' or 'tldr'"):
        references(experiment, data)

import gzip
import json
from pathlib import Path

import pytest

from tests.helpers import DOC, SENTENCES, write_rows

REFERENCE = "The pump failed. Crews fixed it overnight."


@pytest.fixture
def score(cli):
    def run(predictions, references, *options, fails=False):
        paths = []
        for name, content in (("predictions", predictions), ("references", references)):
            if isinstance(content, str):
                paths.append(Path(f"{name}.txt.gz"))
                paths[-1].write_bytes(gzip.compress(content.encode()))
            else:
                paths.append(write_rows(Path(f"{name}.jsonl"), content))
        result = cli("score", *paths, "--json", *options, fails=fails)
        return result.err if fails else json.loads(result.out) | {"err": result.err}

    return run


def test_the_json_report(score):
    report = score("Crews fixed it overnight.<n>The pump failed.\n", REFERENCE)
    assert [round(report[key], 2) for key in ("count", "rouge1", "rougeL", "rougeLsum")] == [1, 100, 57.14, 100]
    assert report["intervals"]["rouge1"] == [100, 100]
    assert report["settings"]["stemmer"] == "porter"


def test_empty_predictions_stay_in_the_mean_and_the_result_repeats(score):
    predictions, references = f".\n{REFERENCE}\r\n\n\n", f"{REFERENCE}\n" * 4 + "\n"
    report = score(predictions, references)
    assert (report["count"], report["rouge1"]) == (4, 25)
    assert report == score(predictions, references)


def test_rows_are_matched_by_id(score):
    references = [{"id": 1, "summary": "alpha"}, {"id": 2, "summary": ["other", "beta"]}]
    assert score([{"id": "2", "summary": "beta"}, {"id": "1", "summary": "alpha"}], references)["rouge1"] == 100
    assert "ids differ" in score([{"id": 1, "summary": "a"}, {"id": 3, "summary": "b"}], references, fails=True)
    assert "1 predictions but 2 references" in score("alpha\n", references, fails=True)


def test_one_table_can_hold_both_sides(score):
    rows = [{"prediction": "alpha", "summary": "alpha beta gamma", "other": "beta gamma"}]
    assert score(rows, rows)["rouge1"] == 50
    assert score(rows, rows, "--prediction-field", "other")["rouge1"] == 80
    assert (
        score([{"id": 1, "summary": "a"}], [{"key": 1, "gist": "a"}], "--summary-field", "gist", "--id-field", "key")[
            "count"
        ]
        == 1
    )


def test_an_empty_reference_is_counted_not_scored(score):
    report = score("alpha\nbeta\n", "\nbeta\n")
    assert (report["count"], report["rouge1"]) == (1, 100)
    assert "1 row(s) have an empty reference" in report["err"]


def test_the_english_tokenizer_warns_of_other_scripts(score):
    text = "Мост закрыт на ремонт"
    assert "discards letters" in score(text, text)["err"]
    report = score(text, text, "--tokenizer", "unicode")
    assert (report["rougeLsum"], report["err"]) == (100, "")


def test_score_confirms_evaluate_and_summarize(cli, trained, planted):
    evaluated = json.loads(
        cli("evaluate", trained.folder, planted, "--words", 6, "--predictions", "a.jsonl", "--json").out
    )
    cli("summarize", planted / "test.jsonl", "-m", trained.archive, "--words", 6, "-o", "b.jsonl")
    assert Path("a.jsonl").read_text() == Path("b.jsonl").read_text()
    scored = json.loads(cli("score", "a.jsonl", planted, "--json").out)
    assert 0 < scored["rouge1"] < 100
    assert scored | {"settings": None} == evaluated | {"settings": None}


def test_evaluate_takes_a_whole_file_or_a_split(cli, planted):
    rows = [{"document": DOC, "summary": SENTENCES[0]}, {"document": "", "summary": "Gone."}]
    report = json.loads(cli("evaluate", "lead", write_rows(Path("a.jsonl"), rows), "--sentences", 1, "--json").out)
    assert (report["count"], report["rouge1"]) == (2, 50)
    assert json.loads(cli("evaluate", "lead", planted, "--split", "train", "--limit", 20, "--json").out)["count"] == 20
    assert "--split" in cli("evaluate", "lead", planted, "--split", "other", fails=True).err
    assert "is an input" in cli("evaluate", "lead", planted, "--predictions", planted / "test.jsonl", fails=True).err

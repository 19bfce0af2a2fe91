import gzip
import json
from pathlib import Path

import pytest

from tests.helpers import DOC, SENTENCES, parse_rows, write_rows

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
    assert "discards letters" in score(text, text, "--tokenizer", "english")["err"]
    report = score(text, text, "--tokenizer", "unicode")
    assert (report["rougeLsum"], report["err"]) == (100, "")


def test_score_confirms_evaluate_and_summarize(cli, trained, planted):
    evaluated = json.loads(
        cli("evaluate", trained.folder, planted, "--words", 6, "--predictions", "a.jsonl", "--json").out
    )
    cli("summarize", planted / "test.jsonl", "-m", trained.archive, "--words", 6, "-o", "b.jsonl")
    ours, theirs = (parse_rows(Path(name).read_text()) for name in ("a.jsonl", "b.jsonl"))
    assert [row | {"key": None} for row in ours] == [row | {"key": None} for row in theirs]
    scored = json.loads(cli("score", "a.jsonl", planted, "--json").out)
    assert 0 < scored["rouge1"] < 100
    assert scored | {"settings": None} == evaluated | {"settings": None}


def test_precision_and_recall_are_those_of_the_best_reference(score):
    report = score("alpha beta\n", [{"summary": ["alpha", "alpha beta gamma"]}])
    assert [report[key]["rouge1"] for key in ("precision", "recall", "f1")] == pytest.approx([100, 200 / 3, 80])
    assert report["signature"].startswith("measure:f1|stemmer:porter|tokenizer:english|references:best|summkit:")


def test_duc_is_the_pooled_recall_of_75_bytes(score):
    filler = "é" * 33 + " "  # 67 bytes, and no word
    references = [{"summary": ["cat dog owl hen", "cat pig", f"{filler}dog cow ant"]}]
    report = score(f"{filler}cat dog pig\n", references, "--protocol", "DUC2004")
    assert report["rouge1"] == report["recall"]["rouge1"] == 100 * (2 + 1 + 1) / (4 + 2 + 2)
    assert "measure:recall" in report["signature"] and "bytes:75" in report["signature"]


def test_the_measures_beside_rouge(score):
    rows = [{"document": DOC, "summary": "A pump."}] * 2
    report = score("A pump had failed. A pump had failed.\nThe ferry met Anna.\n", rows)
    assert report["words"] == 6
    assert report["other"] == pytest.approx(
        {
            "repeated_3grams": 100 * 2 / 6 / 2,
            "compression": (19 / 8 + 19 / 4) / 2,
            "novel_1grams": 50 / 2,
            "novel_2grams": 100 * 2 / 3 / 2,
            "novel_3grams": 100 / 2,
            "unsupported": 50,
        }
    )
    assert score("Yes.\n", "Yes.\n")["other"] == {"repeated_3grams": 0}
    assert "needs the documents" in score("Yes.\n", "Yes.\n", "--metric", "novelty", fails=True)


def test_a_plugin_adds_a_metric(score):
    Path("letters.py").write_text(
        "from summkit.metrics import Metric\n"
        "@Metric.register('letters', override=True)\n"
        "class Letters(Metric):\n"
        "    def __call__(self, case):\n"
        "        return {'letters': len(case.summary) or float('nan')}\n"
    )
    options = ("--plugin", "letters.py", "--metric", "letters")
    assert score("ab\nabcd\n", "a\nb\n", *options)["other"]["letters"] == 3
    assert "must be finite" in score("\nabcd\n", "a\nb\n", *options, fails=True)


def test_each_documents_scores_are_saved_without_text(score):
    score("alpha\nbeta\n", "alpha\nbeta gamma delta\n", "--scores", "out.json")
    saved = json.loads(Path("out.json").read_text())
    assert saved["columns"]["rouge1"] == [100, 50] and saved["columns"]["rouge1_precision"] == [100, 100]
    assert "alpha" not in str(saved)
    assert "is an input" in score("a\n", [{"summary": "a"}], "--scores", "references.jsonl", fails=True)


def test_evaluate_takes_a_whole_file_or_a_split(cli, planted):
    rows = [{"document": DOC, "summary": SENTENCES[0]}, {"document": "", "summary": "Gone."}]
    report = json.loads(cli("evaluate", "lead", write_rows(Path("a.jsonl"), rows), "--sentences", 1, "--json").out)
    assert (report["count"], report["rouge1"]) == (2, 50)
    assert json.loads(cli("evaluate", "lead", planted, "--split", "train", "--limit", 20, "--json").out)["count"] == 20
    assert "--split" in cli("evaluate", "lead", planted, "--split", "other", fails=True).err
    assert "is an input" in cli("evaluate", "lead", planted, "--predictions", planted / "test.jsonl", fails=True).err

"""A run says when its table would mislead."""

import shutil
from pathlib import Path

import pytest

from summkit.metrics.scoring.scores import Scores
from summkit.training.results import cautions
from tests.helpers import DOC, parse_rows, write_rows
from tests.training import ONE_STAGE_FLAGS


def test_a_good_model_on_clean_data_has_no_warning(trained):
    assert trained.results["warnings"] == []


def test_a_model_that_loses_says_so_in_the_terminal_and_the_report(cli, experiment):
    errors = cli("train", experiment, "--set", "stages.supervised.optimizer.lr=1e-9", *ONE_STAGE_FLAGS).err
    assert "Warning: The model does not beat the default method" in errors
    page = cli("report", "runs/tiny", "-o", "-").out
    assert "does not beat the default method" in page and page.count(">default method") == 2


@pytest.mark.parametrize(
    ("hits", "verdict", "advice"),
    [
        ((5, 3, 5, 0, 0), "does not beat", "summarize(FILE, words=40)"),
        ((5, 6, 5, 0, 0), "does not beat", "summarize(FILE)"),
        ((5, 6, 5, 7, 0), "does not beat", "summarize(FILE, model='lead')"),
        ((5, 4, 2, 0, 9), "not clearly better", "summarize(FILE, model='lead', words=1)"),
        ((5, 4, 2, 0, 0), "not clearly better", "Train on more examples."),
        ((19, 4, 2, 0, 0), None, None),
    ],
)
def test_the_verdict_allows_for_chance_and_the_advice_names_no_row_that_lost(hits, verdict, advice):
    names = ("model", "default_method", "default_method_words", "lead_3", "lead_equal_length")
    scores = {name: Scores() for name in names}
    for each, count in zip(scores.values(), hits, strict=True):
        for number in range(20):
            each.add("yes" if number < count else "no", ["yes"])
    found = list(cautions.of_gain(scores, 40))
    assert [verdict in text and text.endswith(advice) for text in found] == ([True] if verdict else [])


def test_copies_between_splits_are_counted_before_and_after_training(cli, experiment, planted):
    data = Path(shutil.copytree(planted, "data"))
    rows = {split: parse_rows((data / f"{split}.jsonl").read_text()) for split in ("train", "validation", "test")}
    shouted = [row | {"document": row["document"].upper().replace(" ", "  ")} for row in rows["train"][:3]]
    write_rows(data / "validation.jsonl", rows["validation"] + rows["train"][:2])
    write_rows(data / "test.jsonl", rows["test"] + shouted + rows["validation"][:1])
    assert "3 of the 16 test documents are also in the training" in cli("prepare", experiment, "--data", data).err
    errors = cli("train", experiment, "--data", data, *ONE_STAGE_FLAGS).err
    assert errors.count("2 of the 14 validation documents are also in the training split") == 2
    assert "3 of the 16 test documents are also in the validation split" in errors


def test_a_table_on_the_data_that_chose_the_checkpoint(cli, experiment, planted):
    errors = cli("train", experiment, "--data", planted / "train.jsonl", *ONE_STAGE_FLAGS).err
    assert "on the validation split, which also helped to choose the model" in errors and "also in the" not in errors


def test_training_on_lists_of_whole_articles(cli, experiment):
    write_rows(Path("in.jsonl"), [{"document": [DOC, f"{DOC} Day {n}."], "summary": "Yes."} for n in range(10)])
    assert "9 train row(s): The document is a list" in cli("train", experiment, "--data", "in.jsonl", "--dry-run").err

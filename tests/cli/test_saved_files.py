"""Every command gives a spreadsheet's file the clean file's result."""

import csv
import json
from pathlib import Path

import pytest

from tests.helpers import parse_rows, write_rows


@pytest.fixture
def files(planted):
    rows = parse_rows((planted / "train.jsonl").read_text())
    rows = [
        (f"{number:03}", row["document"].replace(". ", ".\n", 1), row["summary"]) for number, row in enumerate(rows)
    ]
    clean = write_rows(
        Path("clean.jsonl"), [dict(zip(("id", "document", "summary"), row, strict=True)) for row in rows]
    )
    with Path("Saved.CSV").open("w", encoding="utf-8-sig", newline="") as file:
        title = [["Harbour reports", "", ""], ["", "", ""]]
        csv.writer(file, delimiter=";").writerows([*title, ["ID", "Article", "Highlights"], *rows, ["", "", ""]])
    return clean, Path("Saved.CSV")


def test_summarize(cli, files):
    clean, saved = (parse_rows(cli("summarize", path, "--format", "jsonl").out) for path in files)
    assert clean == saved
    assert saved[7]["id"] == "007"


def test_evaluate_and_score(cli, files):
    clean, saved = (
        json.loads(cli("evaluate", "lead", path, "--json", "--predictions", "lead.jsonl").out) for path in files
    )
    assert 0 < clean["rouge1"] == saved["rouge1"] < 100
    assert json.loads(cli("score", "lead.jsonl", files[1], "--json").out)["rouge1"] == clean["rouge1"]
    assert json.loads(cli("score", *reversed(files), "--json").out)["rouge1"] == 100


def test_train(cli, experiment, files):
    for path in files:
        cli("train", experiment, "--data", path, "-o", path.stem)
    clean, saved = (Path(path.stem, "model", "weights.safetensors").read_bytes() for path in files)
    assert clean == saved

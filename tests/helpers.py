"""What many tests share. All sample texts here and in the tests are model-written."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from summkit.config.validation import resolve
from summkit.documents.formats.reading import read_document
from summkit.testing import tiny_experiment
from summkit.training.experiment import Experiment
from summkit.training.train import set_up

SENTENCES = [
    "The ferry stopped on Monday.",
    "A pump had failed.",
    "Crews fitted a new one overnight.",
    "Service resumes on Friday.",
]
DOC = " ".join(SENTENCES)
SMALL = {
    "model": {"word2vec": None, "embedding_size": 16, "sentence_encoder": {"filters": 8, "mean_size": 8}},
    "stages.supervised.validate_every": 1000,
    "precision": "fp32",
}
"""Overrides that make `recommended` and `steered` quick to train."""


def write_rows(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def parse_rows(text):
    return [json.loads(line) for line in text.splitlines()]


def with_close_scores(rows):
    """To compare rows with. On some processors, the last digits of a model's score depend on its batch."""
    return [
        row | {"sentences": [each | {"score": pytest.approx(each["score"], abs=1e-5)} for each in row["sentences"]]}
        for row in rows
    ]


def blocks(path):
    """Each block's role and text, as the file's reader gives them."""
    text = read_document(Path(path), "utf-8")
    return [(block.role, text[block.start : block.end]) for block in text.blocks]


def metrics(run, **wanted):
    rows = parse_rows((run / "metrics.jsonl").read_text())
    return [row for row in rows if wanted.items() <= row.items()]


def tiny_setup(data, overrides=None):
    setup = set_up(resolve(Experiment, tiny_experiment(data), overrides))
    setup.prepare()
    return setup


def python(code, *arguments, **options):
    """Run code in a fresh interpreter, and return what it prints."""
    done = subprocess.run([sys.executable, "-c", code, *map(str, arguments)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def summary_of(cli, *arguments, **options):
    """The jsonl row, whose offsets must be true."""
    (row,) = parse_rows(cli("summarize", *arguments, "--format", "jsonl", "--with-document", **options).out)
    assert all(row["document"][each["start"] : each["end"]] == each["text"] for each in row["sentences"])
    return row

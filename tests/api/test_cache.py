"""What stays in the cache, who can read it, and how it is cleared."""

import stat
from pathlib import Path

import pandas as pd
import pytest

import summkit
from summkit.runtime.plugins import load_plugins
from summkit.training.reading import load_experiment
from summkit.training.setup import prepare_corpus
from tests.helpers import DOC, SENTENCES
from tests.training import QUICK

CACHE = Path("cache")
FRAME = pd.DataFrame({"notes": [f"Ferry {n} left. {DOC}" for n in range(20)], "summary": SENTENCES[0], "pin": "secret"})


@pytest.fixture(autouse=True)
def own_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SUMMKIT_CACHE", str(tmp_path / CACHE))


def is_private(path):
    return any(not stat.S_IMODE(each.stat().st_mode) & 0o077 for each in (path, *path.parents[:-2]))


def test_training_keeps_only_the_columns_it_reads_until_the_cache_is_cleared(cli, experiment):
    summkit.train(experiment, data=FRAME, document_field="notes", overrides=QUICK)
    files = [path for path in CACHE.rglob("*") if path.is_file()]
    assert all(map(is_private, files)) and not any(b"secret" in path.read_bytes() for path in files)
    assert sorted(entry.kind for entry in summkit.cache()) == ["data passed in memory", "prepared corpus"]
    assert "data passed in memory" in cli("cache").out

    others = [CACHE / "thesis.txt", CACHE / ("0" * 16) / "photo.jpg"]
    for path in others:
        path.parent.mkdir(exist_ok=True)
        path.touch()
    cli("cache", "--clear")
    assert {path for path in CACHE.rglob("*") if path.is_file()} == set(others) and "is empty" in cli("cache").out


def test_scoring_and_summarizing_leave_nothing():
    frame = FRAME.rename(columns={"notes": "document"})
    assert summkit.evaluate("lead", frame, split="validation").count == 2
    assert summkit.score([DOC] * 2, frame, split="validation").count == 2
    assert len(list(summkit.load().summarize_many(frame))) == 20
    assert not CACHE.exists()


@pytest.mark.parametrize("dtype", [object, "string"])
def test_a_missing_value_in_a_column_is_an_empty_document(dtype):
    column = pd.Series([DOC, float("nan"), None, DOC], dtype=dtype)
    summaries = summkit.load("lead").summarize_many(column, sentences=1)
    assert [each.text for each in summaries] == [SENTENCES[0], "", "", SENTENCES[0]]


SPLITTER = """
from summkit.text import Splitter

@Splitter.register("cut", override=True)
class Cut(Splitter):
    def split(self, text):
        return [(0, {0}), ({0}, len(text))]
"""


def test_an_edited_splitter_is_not_answered_from_the_cache(experiment):
    for place in (2, 3):
        Path("cut.py").write_text(SPLITTER.format(place))
        load_plugins(["cut.py"])
        corpus = prepare_corpus(load_experiment(experiment, overrides={"model.splitter": "cut"}).build())
        assert next(corpus.documents("train")).spans[0] == (0, place)

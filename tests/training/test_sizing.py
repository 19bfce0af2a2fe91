"""Limits and batches that follow the data."""

from pathlib import Path

import pytest

import summkit
from summkit.training.stages.base import suited_batch_size
from tests.helpers import DOC, tiny_setup, write_rows
from tests.training import QUICK

AUTO = QUICK | {"model.max_sentences": "auto", "stages.supervised.batch_size": "auto"}


def corpus(folder, sizes):
    rows = [
        {"document": [f"Pump {n} failed on day {day}." for day in range(size)], "summary": DOC} for n, size in sizes
    ]
    for split in ("train", "validation"):
        write_rows(Path(folder, f"{split}.jsonl"), rows)
    return Path(folder).absolute()


@pytest.mark.parametrize(
    ("documents", "words", "size"),
    [(30, 500, 4), (1200, 500, 8), (40_000, 500, 32), (10**6, 500, 128), (10**6, 8000, 32)],
)
def test_a_batch_grows_with_the_corpus_and_shrinks_with_its_documents(documents, words, size):
    assert suited_batch_size({"documents": documents, "words": documents * words}) == size


@pytest.mark.parametrize(("sizes", "limit"), [([3] * 5, 60), ([70] * 99 + [500], 70), ([2000, 3], 1000)])
def test_the_sentence_limit_covers_all_but_outliers(sizes, limit):
    assert tiny_setup(corpus("data", enumerate(sizes)), AUTO).model.max_sentences == limit


def test_the_archive_keeps_the_limit_and_fine_tuning_measures_it_again(experiment):
    first = summkit.train(experiment, data=corpus("first", [(1, 70), (2, 5)]), output="run", overrides=AUTO)
    assert first.load().max_sentences == 70
    long = DOC + " Yes." * 76
    assert not first.load().summarize(long).warnings
    limited = summkit.load(first, overrides={"model.max_sentences": 75})
    assert limited.max_sentences == 75
    assert "the first 75 of 80 sentences" in limited.summarize(long).warnings[0]
    longer = corpus("second", [(1, 90), (2, 5)])
    assert summkit.train(experiment, data=longer, start_from=first, overrides=AUTO).load().max_sentences == 90


def test_auto_is_refused_for_a_model_that_was_given_a_number(trained):
    with pytest.raises(summkit.SummkitError, match="can't be 'auto'"):
        summkit.load(trained, overrides={"model.max_sentences": "auto"})


def test_a_small_cut_does_not_read_as_none(capsys):
    tiny_setup(corpus("data", enumerate([60, 60, 61])))
    assert "(60) cuts 1 of the training documents, which leaves under 1%" in capsys.readouterr().err

"""Stored models, scores and runs depend on these results, so they never change."""

import hashlib
import random
from itertools import pairwise
from pathlib import Path

import pytest

import summkit
from summkit.config.validation import resolve
from summkit.data.readers import Reader
from summkit.data.sources import source_config
from summkit.metrics.rouge import rouge
from tests.compatibility.storing import STORED

WORDS = """The the the pump Pump ferry ferry crews Crews fitted valve valve harbour tide Rowan failed stopped runs of
of a and in mRNA 12 2.5 1990 Dr. Fig. FIG. No. U.S. e.g. et al. a.m. Sept. J. C. ° ... ( ) " “ ” '' [4] : ; , , 1.
(a) • - # Мост 茶。""".split()
GAPS = [" "] * 40 + [". "] * 5 + ["? ", "! ", " . ", '." ', ".\n", "\n", ".\n\n", "\r\n", "\n\n"]


def texts():
    """Only `random` itself is promised to give the same numbers in every Python."""
    draw = random.Random(0).random
    for number in range(120):
        pieces = (each[int(draw() * len(each))] for _ in range(5 + 2 * number) for each in (WORDS, GAPS))
        text = "".join(pieces)
        yield text.lower() if number % 5 == 0 else text


def digest(values):
    return hashlib.sha256(repr(list(values)).encode()).hexdigest()[:12]


@pytest.mark.parametrize(
    ("line_breaks", "wanted"), [("auto", "e7362e215d97"), ("always", "15c9573bfeaf"), ("never", "d23f47008570")]
)
def test_sentences(line_breaks, wanted):
    splitter = summkit.load("lead", overrides={"model.splitter.line_breaks": line_breaks}).splitter
    assert digest(map(splitter.split, texts())) == wanted


def test_rouge_lsum():
    assert digest(round(rouge(one, [other])["rougeLsum"], 6) for one, other in pairwise(texts())) == "8b87dcfa8499"


@pytest.mark.parametrize(("path", "wanted"), [("data", "92f140805664"), ("data/train.jsonl", "e656f2d579c2")])
def test_fingerprints_by_which_runs_of_format_1_know_their_data(path, wanted):
    assert digest([resolve(Reader, source_config(Path(STORED, "1", path))).build().fingerprint()]) == wanted

"""The methods that need no training."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import summkit
from summkit.extractive.methods import LexRank
from summkit.summarizer import Length
from summkit.text import Candidates
from tests.helpers import DOC, python

SENTENCES = st.lists(st.sampled_from("ferry pump tide crew dock the of 12 ! мост".split()), min_size=1, max_size=8)
DOCUMENTS = st.lists(SENTENCES.map(" ".join), min_size=1, max_size=60)
LENGTHS = st.sampled_from([Length(), Length(sentences=50), Length(words=3), Length(words=200), Length(ratio=0.01)])


@settings(max_examples=20)
@given(DOCUMENTS)
def test_lexrank_is_the_stationary_distribution_of_the_cosine_graph(sentences):
    bags = [Counter(word for word in each.split() if word not in ("the", "of", "12", "!")) for each in sentences]
    having, size = Counter(word for bag in bags for word in bag), len(bags)
    vectors = np.array([[bag[word] * math.log((1 + size) / n) for word, n in having.items()] for bag in bags])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)
    edges = vectors @ vectors.T
    edges[edges.sum(1) == 0] = 1
    walk = 0.85 * edges / edges.sum(1, keepdims=True)
    expected = np.linalg.solve(np.eye(size) - walk.T, np.ones(size))
    method = summkit.load("lexrank")
    (ranking,) = method.rank([Candidates.split(sentences, method.splitter)], Length())
    assert ranking.scores == pytest.approx(expected / expected.max(), abs=1e-5)


@pytest.mark.parametrize("name", ["coverage", "lexrank"])
@settings(max_examples=25)
@given(DOCUMENTS, LENGTHS)
def test_every_sentence_is_ranked_once(name, sentences, length):
    method = summkit.load(name)
    (ranking,) = method.rank([Candidates.split(sentences, method.splitter)], length)
    assert sorted(ranking.order) == list(range(len(sentences)))
    assert all(0 <= score <= 1 for score in ranking.scores)


def test_the_default_does_not_repeat_itself():
    pumps = [
        "The harbour pump failed during the storm on Monday night.",
        "The harbour pump failed during the storm on Monday night.",
        "During the storm on Monday night the harbour pump failed.",
    ]
    ferries = "Ferry passengers waited while engineers repaired the flooded terminal."
    assert summkit.load().summarize([*pumps, ferries], sentences=2).text.splitlines() == [pumps[0], ferries]
    assert ferries in LexRank().summarize([*pumps, ferries], sentences=2).text


def test_the_default_weighs_position_and_centrality():
    filler = [f"Item a{n}x b{n}x c{n}x d{n}x e{n}x f{n}x." for n in range(400)]
    central = "The pump valve seal piston shaft bearing."
    mentions = [f"One {word} g{n}x h{n}x i{n}x j{n}x." for n in range(20) for word in central[4:-1].split()]
    assert summkit.load().summarize(filler, sentences=1).text == filler[0]
    assert summkit.load().summarize([*filler[:50], central, *mentions], sentences=1).text == central


def test_a_heading_is_not_a_summary():
    assert "Ferry" not in summkit.load().summarize(f"Ferry pump service\n\n{DOC}").text


def test_the_methods_work_when_constructed_directly_and_import_no_heavy_library():
    code = """
import contextlib, pathlib, sys
from summkit.cli.main import main
from summkit.extractive.methods import Coverage, Lead, LexRank
for method in (Coverage(), Lead(), LexRank()):
    print(method.summarize(pathlib.Path("doc.txt"), sentences=4).text)
for options in ([], ["-m", "lexrank"], ["--format", "html"]):
    with contextlib.suppress(SystemExit):
        main(["summarize", "doc.txt", "--sentences", "4", *options])
print(sorted({"torch", "nltk", "scipy", "spacy", "transformers", "pyarrow"} & set(sys.modules)))
"""
    Path("doc.txt").write_text(DOC)
    plain, page = python(code).lower().split("<!doctype html>")
    assert plain.count("the ferry stopped") == 5 and "the ferry stopped" in page and page.endswith("[]\n")

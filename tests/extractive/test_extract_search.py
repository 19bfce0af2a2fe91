from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from summkit.data.shard import Sentences
from summkit.extractive.methods.extract_search import ExtractSearch, Overlap, Room
from summkit.extractive.methods.grams import Grams

SENTENCE = st.lists(st.integers(0, 4), max_size=7)
DOCUMENT = st.lists(SENTENCE, min_size=1, max_size=6)


def packed(sentences):
    tokens = np.array([token for sentence in sentences for token in sentence], dtype=np.int32)
    return Sentences(tokens, np.array(list(map(len, sentences))))


def counted(sentences, order):
    return Counter(tuple(each[n : n + order]) for each in sentences for n in range(len(each) - order + 1))


def score(document, taken, reference):
    """The mean of ROUGE-1 and ROUGE-2, with no bigram across two sentences."""
    pairs = [(counted([document[n] for n in taken], order), counted([reference], order)) for order in (1, 2)]
    return sum((ours & theirs).total() / max(ours.total() + theirs.total(), 1) for ours, theirs in pairs)


@settings(max_examples=50)
@given(DOCUMENT, st.integers(1, 3))
def test_shared_grams_are_those_of_sets(document, order):
    sets = [set(counted([sentence], order)) for sentence in document]
    expected = [[len(a & b) * (m != n) for n, b in enumerate(sets)] for m, a in enumerate(sets)]
    assert Grams.of(packed(document), order).shared().tolist() == expected


@settings(max_examples=50)
@given(DOCUMENT, SENTENCE, st.randoms())
def test_each_addition_scores_as_counting_does(document, reference, random):
    taken = random.sample(range(len(document)), random.randint(0, len(document)))
    expected = [score(document, {*taken, number}, reference) for number in range(len(document))]
    assert ExtractSearch.against(packed(document), packed([reference])).adding(taken) == pytest.approx(expected)


@settings(max_examples=50)
@given(DOCUMENT, SENTENCE, st.integers(1, 6), st.booleans())
def test_no_single_exchange_beats_an_improved_extract(document, reference, limit, free):
    search, numbers = ExtractSearch.against(packed(document), packed([reference])), range(len(document))
    room = Room(np.ones(len(document)), limit, free)
    start = search.greedy(room)
    found = search.improved(room, start)
    assert len(set(found)) == len(found) <= limit
    assert free or len(found) == min(limit, len(document))
    rivals = [start, *({*rest, new} for rest in combinations(found, len(found) - 1) for new in numbers)]
    rivals = [rival for rival in rivals if free or len(rival) == len(found)]
    assert score(document, found, reference) >= max(score(document, rival, reference) for rival in rivals) - 1e-8


def test_chances_give_the_mean_over_the_references_that_they_describe():
    document = [[0, 1, 0], [1, 2], [0, 3]]
    references = [[first, second, 9] for first, second in product([0, 1, 2], [0, 3])]
    grams = Grams.of(packed(document), 1)
    chances = np.mean([grams.matched(Grams.of(packed([each]), 1)) for each in references], axis=0)
    expected = [
        np.mean([(counted([document[0], other], 1) & counted([each], 1)).total() for each in references]) * 2 / 8
        for other in document[1:]
    ]
    assert Overlap.of(grams, chances, 3, 1).adding(np.array([True, False, False]))[1:] == pytest.approx(expected)

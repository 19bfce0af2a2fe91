"""The light model's parts, against values that are worked out here."""

import json
import random
from collections import Counter
from itertools import combinations, pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

import summkit
from summkit.extractive.light import fitting
from summkit.extractive.light.fitting import FOLDS, Fitting, Lesson
from summkit.extractive.light.linear import BUCKETS, Figures, Linear
from summkit.extractive.light.model import Light
from summkit.extractive.light.sentence_figures import COLUMNS, sentence_figures
from summkit.extractive.light.weights import Weights, room_for
from summkit.extractive.methods.extract_search import ExtractSearch
from summkit.metrics.rouge import rouge_words
from summkit.summarizer import Length
from summkit.testing.planted import planted_row
from summkit.text import Candidates
from summkit.text.structure.outline import prose_candidates
from tests.helpers import DOC
from tests.languages.samples import SAMPLES, article

SAMPLE = Path(__file__).parents[2] / "docs" / "sample.txt"


def lesson(document, summary, readable=True):
    return Lesson.of(prose_candidates(Candidates.split(document, references=[summary]), readable, True))


@pytest.fixture(scope="module")
def lessons():
    generator = random.Random(0)
    return [lesson(row["document"], row["summary"]) for row in (planted_row(generator, "") for _ in range(40))]


@pytest.fixture(scope="module")
def light(lessons):
    model = Light()
    model.weights = Fitting(lessons, np.arange(len(lessons)) % FOLDS, seed=1).weights()
    return model


@pytest.mark.parametrize("options", [{}, {"sentences": 2}, {"words": 50}, {"focus": "errors"}, {"overview": True}])
def test_untrained_it_is_the_default_method(options):
    assert summkit.load("light").summarize(SAMPLE, **options) == summkit.load().summarize(SAMPLE, **options)


def test_its_targets_are_the_words_and_bigrams_that_rouge_counts():
    summary = "The pumps failed, and the ferry stopped. The crew fitted a pump."
    made = lesson(DOC, summary)
    sentences, wanted = list(map(rouge_words, made.stemmed.candidates.sentences)), rouge_words(summary)
    words = Counter(word for each in sentences for word in each) & Counter(wanted)
    pairs = Counter(pair for each in sentences for pair in pairwise(each)) & Counter(pairwise(wanted))
    assert [each.sum() for each in made.found] == [words.total(), pairs.total()] and pairs.total() > 2
    assert made.merits().argmin() == 3  # "Service resumes on Friday."


def test_a_speakers_name_counts_in_each_of_their_sentences():
    chat = "Ana: The pump failed again. It needs a new seal.\nBo: I will order one today.\nAna: Thank you."
    assert lesson(chat, "Ana needs a seal.").stemmed.text.lengths.tolist()[:2] == [5, 6]


def test_stored_weights_predict_what_the_library_does():
    generator = np.random.default_rng(0)
    rows, dense = np.arange(200), generator.normal(5, 3, (200, 3))
    figures = Figures.of(dense, [(rows, generator.integers(BUCKETS - 9, BUCKETS, 200), 0.3)])
    table = fitting._Table([fitting._Rows(dense, fitting._hashed(figures), dense[:, 0] > dense[:, 1])], [0])
    stored = json.dumps(table.fit(learner := LogisticRegression(), None).to_json())
    assert Linear.from_json(json.loads(stored))(figures) == pytest.approx(
        learner.decision_function(table.matrix), abs=1e-3
    )


def test_a_folds_sentence_model_has_not_seen_it(lessons):
    folds = np.arange(len(lessons)) % FOLDS
    changed = [
        lesson(each.stemmed.candidates.text, "The mast.") if n % FOLDS == 2 else each for n, each in enumerate(lessons)
    ]
    before, after = (Fitting(each, folds, seed=1).sentences for each in (lessons, changed))
    assert np.array_equal(before[2].hashed, after[2].hashed) and not np.array_equal(before[1].hashed, after[1].hashed)


def test_it_finds_the_extract_that_trying_every_one_finds(light):
    stemmed = lesson(
        "The tide rose. Notably dock cargo. The pier held. Notably mast crane. The buoy sank.", "-", False
    ).stemmed
    scores = light.weights.sentences(sentence_figures(stemmed))
    search = ExtractSearch(light.weights.overlaps(stemmed, scores, room_for(stemmed, scores, Length(), 8)))
    best = max(
        (each for size in range(1, 6) for each in combinations(range(5), size)), key=lambda t: search.adding(t)[t[0]]
    )
    ranking = light.weights.rank(stemmed.candidates, Length())
    assert sorted(ranking.order[: ranking.count]) == list(best) == [1, 3]


@pytest.mark.parametrize("length", [{"sentences": 1}, {"sentences": 12}, {"words": 12}, {"words": 200}, {"ratio": 0.2}])
def test_it_keeps_to_a_length(light, length):
    summary, text = light.summarize(SAMPLE, **length), SAMPLE.read_text()
    limit = length.get("words") or length.get("ratio", 1) * len(text.split())
    assert len(summary.sentences) == length.get("sentences", len(summary.sentences))
    assert (0.6 * limit if "sentences" not in length else 0) < len(summary.text.split()) <= limit


def test_the_default_method_answers_a_focus_and_makes_a_digest(light):
    default, texts = summkit.load(), [DOC, "Fog closed the port on Monday. The ferry stopped."]
    assert light.summarize(SAMPLE, focus="errors").text == default.summarize(SAMPLE, focus="errors").text
    assert light.summarize_together(texts).text == default.summarize_together(texts).text


@pytest.mark.parametrize("code", SAMPLES)
def test_it_reads_every_language(light, code):
    assert len(light.summarize(article(code), sentences=2).sentences) == 2


@given(
    st.lists(st.sampled_from(["The pump failed.", "Yes", "* * *", "\n\n", "# Tides\n", "He left?", "Bo: Hi.\n", "漢"]))
)
def test_any_text_has_finite_figures_and_a_summary_of_its_own_words(light, parts):
    text = " ".join(parts)
    summary = light.summarize(text)
    assert all(text[each.start : each.end] == each.text and np.isfinite(each.score) for each in summary.sentences)
    assert bool(summary.sentences) == bool(text.strip())
    if text.strip():
        dense = lesson(text, "A pump.").figures.dense
        assert dense.shape[1] == COLUMNS and np.isfinite(dense).all()


def test_weights_survive_json(light):
    copy = Light()
    copy.weights = Weights.from_json(json.loads(json.dumps(light.weights.to_json())))
    assert copy.summarize(SAMPLE) == light.summarize(SAMPLE)

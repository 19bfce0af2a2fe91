import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from summkit.metrics.bootstrap import mean_intervals
from summkit.metrics.rouge import MEASURES, rouge

SCORER = RougeScorer(list(MEASURES), use_stemmer=True)

WORDS = st.sampled_from("the a pump pumps Pumping failed crews was dying 42 it's well-known café , skies".split())
SENTENCE = st.lists(WORDS, max_size=12).map(" ".join) | st.lists(WORDS, min_size=70, max_size=90).map(" ".join)
SUMMARY = st.lists(SENTENCE, max_size=4).map("\n".join)


@settings(max_examples=30)
@given(SUMMARY, st.lists(SUMMARY, min_size=1, max_size=3))
def test_equals_rouge_score(prediction, references):
    expected = {name: score.fmeasure for name, score in SCORER.score_multi(references, prediction).items()}
    assert rouge(prediction, references) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("gap", [" ", "\n", "\r\n", "<n>", " <n>"])
def test_swapped_sentences(gap):
    scores = rouge(f"Crews fixed it overnight.{gap}The pump failed.", ["The pump failed. Crews fixed it overnight."])
    assert scores["rougeL"] == pytest.approx(4 / 7)
    assert scores["rouge1"] == scores["rougeLsum"] == 1


@pytest.mark.parametrize("text", ["Мост закрыт на ремонт", "大桥关闭维修", "पुल मरम्मत के लिए बंद"])
def test_other_scripts_need_the_unicode_tokenizer(text):
    assert set(rouge(text, [text], "unicode").values()) == {1}
    assert set(rouge(text, [text]).values()) == {0}


def test_the_interval_agrees_with_the_standard_error():
    scores = np.random.default_rng(5).normal(40, 10, size=(900, 1))
    margin = 1.96 * scores.std() / 30
    assert mean_intervals(scores)[0] == pytest.approx([scores.mean() - margin, scores.mean() + margin], abs=0.1)

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.extractive.extractor import STOP
from summkit.extractive.labels import F1Labels, GreedyLabels, RecallLabels
from summkit.extractive.methods.extract_search import ExtractSearch
from summkit.extractive.rewards import StepwiseRouge, SummaryRouge, rewards_of
from summkit.extractive.stems import Stems
from summkit.text import Candidates
from summkit.text.splitting.rules import RuleSplitter

SCORER = RougeScorer(["rouge1", "rougeL"], use_stemmer=True)
WORDS = st.sampled_from(["the", "Pump", "pumps", "failed", "failing", "crew's", "42", "re-fit", ","])
SENTENCES = st.lists(st.lists(WORDS, min_size=1, max_size=8).map(" ".join), min_size=1, max_size=5)


def features(sentences, summary, featurizers):
    return featurize(Shard.tokenize([Candidates.split(sentences, RuleSplitter(), ["\n".join(summary)])]), featurizers)[
        0
    ]


def with_words(summary):
    return [sentence for sentence in summary if sentence.strip(", ")]


@settings(max_examples=25)
@given(SENTENCES, SENTENCES)
def test_labels_are_the_unused_sentences_of_best_recall(sentences, summary):
    expected = []
    for reference in with_words(summary)[: len(sentences)]:
        unused = [index for index in range(len(sentences)) if index not in expected]
        expected.append(max(unused, key=lambda index: SCORER.score(reference, sentences[index])["rougeL"].recall))
    assert features(sentences, summary, [RecallLabels(60)])["labels"].tolist() == (expected or [0])


def test_f1_labels_prefer_the_shorter_sentence_and_labels_stay_within_the_sentences_read():
    sentences, summary = (
        ["a pump failed at the dock on the day of the fair", "a pump broke", "a pump failed"],
        ["a pump failed"],
    )
    assert features(sentences, summary, [RecallLabels(2)])["labels"].tolist() == [0]
    assert features(sentences, summary, [F1Labels(2)])["labels"].tolist() == [1]


@settings(max_examples=25)
@given(SENTENCES, SENTENCES, st.randoms())
def test_rewards_equal_rouge_scores(sentences, summary, random):
    picks = random.sample(range(len(sentences)), random.randint(1, len(sentences)))
    chosen = [sentences[pick] for pick in picks]
    targets = with_words(summary) + [""] * len(picks)
    steps = [
        SCORER.score(target, sentence)["rougeL"].fmeasure for target, sentence in zip(targets, chosen, strict=False)
    ]
    whole = [
        3 * SCORER.score(" ".join(summary), " ".join(chosen[:n]))["rouge1"].fmeasure for n in range(len(picks) + 1)
    ]
    row = features(sentences, summary, StepwiseRouge().featurizers(60))

    assert StepwiseRouge(stop_weight=3)(row, [picks])[0] == pytest.approx([*steps, whole[-1]])
    early = [step + whole[n + 1] - whole[n] for n, step in enumerate(steps)]
    assert StepwiseRouge(stop_weight=3, instalments=True)(row, [picks])[0] == pytest.approx([*early, 0])


@settings(max_examples=25)
@given(SENTENCES, SENTENCES, st.randoms())
def test_the_summary_reward_adds_up_to_the_extracts_rouge(sentences, summary, random):
    picks = random.sample(range(len(sentences)), random.randint(1, len(sentences)))
    reward = SummaryRouge(bigram_weight=0)
    (earned,) = reward(features(sentences, summary, reward.featurizers(60)), [picks])
    so_far = [" ".join(sentences[pick] for pick in picks[: n + 1]) for n in range(len(picks) + 1)]
    assert np.cumsum(earned) == pytest.approx([SCORER.score(" ".join(summary), each)["rouge1"][2] for each in so_far])


def test_greedy_labels_skip_what_is_already_said():
    sentences = ["a pump failed at the dock", "a pump failed", "rain fell", "crews came"]
    summary = ["a pump failed at the dock", "a pump failed and crews came"]
    assert features(sentences, summary[:1], [GreedyLabels(60)])["labels"].tolist() == [0]
    assert features(sentences, summary, [RecallLabels(60)])["labels"].tolist() == [0, 1]
    assert features(sentences, [summary[0], "crews came"], [GreedyLabels(60)])["labels"].tolist() == [0, 3]


@settings(max_examples=25)
@given(st.lists(st.tuples(SENTENCES, SENTENCES), min_size=1, max_size=3), st.randoms())
def test_a_batchs_rewards_are_each_extracts_own_and_bigrams_count(pairs, random):
    rows = [features(sentences, summary, [Stems(60)]) for sentences, summary in pairs]
    picks = [[random.sample(range(len(each)), random.randint(1, len(each))) for _ in range(2)] for each, _ in pairs]
    extracts = torch.tensor([[[*each, *[STOP] * (7 - len(each))] for each in both] for both in picks])
    for reward in (StepwiseRouge(stop_weight=3), SummaryRouge(bigram_weight=0.3)):
        for row, both, earned in zip(rows, picks, rewards_of(reward, rows, extracts).tolist(), strict=True):
            for alone, together in zip(reward(row, both), earned, strict=True):
                assert together == pytest.approx([*alone, *[0] * (7 - len(alone))], abs=1e-6)
    search, first = ExtractSearch.against(Stems.source(row), Stems.summary(row), 0.3), both[0]
    assert sum(earned[0]) == pytest.approx(search.adding(first)[first[0]], abs=1e-6)

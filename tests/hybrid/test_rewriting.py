import json
import random
from itertools import pairwise, product
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import summkit
from summkit.abstractive.hybrid.extract_rewrite import RewrittenRouge
from summkit.abstractive.hybrid.rewriter import least_repetitive
from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.testing import check_model, tiny_experiment, write_tiny_backbone
from summkit.text import Candidates
from summkit.text.languages.english import ENGLISH
from tests.helpers import write_rows

REWRITER = {"type": "rewriter", "topic_model": None, "encoder_fusion": "none", "decoder_fusion": "none"}
WORDS = ["ferry", "apple", "engine"]
TEXT = "Notably ferry tide dock. Notably apple tide dock. Notably engine tide dock."


@pytest.fixture(scope="module")
def rewriter(tmp_path_factory):
    """It has learned to turn "Notably X tide dock." into "The X."."""
    folder, generator = tmp_path_factory.mktemp("rewriter"), random.Random(0)
    rows = [
        {"document": TEXT, "summary": " ".join(f"The {word}." for word in generator.sample(WORDS, 2))}
        for _ in range(16)
    ]
    for split in ("train", "validation"):
        write_rows(folder / "data" / f"{split}.jsonl", rows)
    config = tiny_experiment(folder / "data", write_tiny_backbone(folder / "backbone", init_std=0.15))
    (folder / "tiny.json").write_text(json.dumps(config))
    stage = {"epochs": 50, "optimizer.lr": 0.01, "validate_every": 1000}
    overrides = {"model": REWRITER | {"extractor": "lead"}, "stages": {"topics": None, "supervised": stage}}
    return summkit.train(folder / "tiny.json", output=folder / "run", overrides=overrides)


def test_the_harness_on_a_rewriter():
    check_model({"model": REWRITER, "stages.topics": None}, backbone="bart")


def test_the_harness_on_an_extractor_with_a_rewriter(rewriter):
    model = {"type": "extract_rewrite", "rewriter": str(rewriter.folder)}
    check_model({"model": model, "stages.actor_critic.reward.type": "rewritten"})


def test_each_rewrite_points_at_its_own_source(rewriter):
    summary = rewriter.load().summarize(TEXT)
    assert summary.text.splitlines() == [f"The {word}." for word in WORDS]
    assert [TEXT[each.start : each.end] for each in summary.sentences] == [f"Notably {w} tide dock." for w in WORDS]


@pytest.mark.parametrize(("limit", "count"), [({"sentences": 1}, 1), ({"words": 5}, 2), ({"ratio": 0.01}, 1)])
def test_lengths_count_the_rewritten_words(rewriter, limit, count):
    assert rewriter.load().summarize(TEXT, **limit).text.splitlines() == [f"The {word}." for word in WORDS[:count]]


def test_the_reward_is_that_of_the_rewrites(rewriter):
    reward, model = RewrittenRouge(), rewriter.load()
    reward.attach(SimpleNamespace(parts=[SimpleNamespace(summarizer=model)]))
    document = Candidates.split(TEXT, model.splitter, ["The engine. The ferry tide."])
    (row,) = featurize(Shard.tokenize([document]), reward.featurizers(60))
    # "The engine" is the first reference sentence; "The ferry" has 2 of the second's 3 words, and 4 of all 5.
    first, second = reward(row, [[2, 0], [1]])
    assert first == pytest.approx([1, 2 * 2 / 5, 2 * 4 / 9])
    assert second == pytest.approx([1 / 2, 2 * 1 / 7])


def test_mismatched_parts_are_refused(experiment, trained):
    with pytest.raises(summkit.ConfigError, match="needs a model of type 'extract_rewrite'"):
        summkit.train(experiment, overrides={"stages.actor_critic.reward.type": "rewritten"})
    with pytest.raises(summkit.SummkitError, match="is no rewriter"):
        summkit.train(experiment, overrides={"model": {"type": "extract_rewrite", "rewriter": str(trained.folder)}})
    assert not Path("runs").exists()


TEXTS = st.lists(st.sampled_from("abc"), min_size=1, max_size=4).map(" ".join)


@settings(max_examples=40)
@given(st.lists(st.lists(st.tuples(st.integers(-9, 0), TEXTS), min_size=1, max_size=4), min_size=1, max_size=4))
def test_the_rerank_equals_a_search_of_every_combination(candidates):
    def cost(combination):
        bigrams = [gram for _, text in combination for gram in pairwise(text.split())]
        return len(bigrams) - len(set(bigrams)), -sum(score for score, _ in combination)

    chosen = least_repetitive(candidates, ENGLISH)
    matching = (each for each in product(*candidates) if [text for _, text in each] == chosen)
    assert min(map(cost, matching)) == min(map(cost, product(*candidates)))

from itertools import zip_longest

import pytest
import torch

from summkit.config.registry import base_class
from summkit.fusion import Fusion, FusionSizes
from summkit.testing import check_component, check_model, harness
from tests.helpers import tiny_setup

# The first needs a trained rewriter, so tests/hybrid checks it. The others need a checkpoint, in tests/extractive.
ELSEWHERE = {("reward", "rewritten"), ("sentence_encoder", "pretrained"), ("sentence_encoder", "bertsum")}


def of_kinds(kinds):
    pairs = ((kind, name) for kind in kinds.split() for name in base_class(kind).list_available())
    return [pair for pair in pairs if pair not in ELSEWHERE]


# Each model has one component of each line. The kinds on a line would clash: a flow chooses its topic model,
# and a classifier leaves no stage for a reward.
LINES = ["topic_model flow", "extractor reward", "fusion", "sentence_feature", "splitter reranker labels"]
LINES += ["sentence_encoder document_encoder", "optimizer schedule"]
MODELS = [list(filter(None, each)) for each in zip_longest(*map(of_kinds, LINES))]
SHORT_SUMMARIES = {"model.generation.max_tokens": 5}  # tests/abstractive has the harness with its own length.


@pytest.mark.parametrize("components", MODELS, ids=lambda components: "-".join(name for _, name in components))
def test_every_registered_component(components, monkeypatch):
    """The checks are of every parameter and of the whole output, so one model can try several components."""
    asked = {}
    monkeypatch.setattr(harness, "check_model", lambda new, backbone=None: asked.setdefault(backbone, {}).update(new))
    for kind, name in components:
        check_component(kind, name)
        assert f"'type': '{name}'" in str(asked[None])
    assert ("bart" in asked) == any(kind in ("topic_model", "fusion") for kind, _ in components)
    for backbone, overrides in asked.items():
        check_model(overrides | (SHORT_SUMMARIES if backbone else {}), backbone)


def test_a_model_without_topics_and_with_word2vec_and_dropout():
    check_model(
        {"model": {"topic_model": None, "fusion": "none", "word2vec": {}, "dropout": 0.2}, "stages.topics": None}
    )


class Faulty(Fusion):
    def __init__(self, sizes: FusionSizes, *, fault: str):
        super().__init__()
        self.fault = fault
        self.scale = torch.nn.Parameter(torch.ones(1))
        self.unsaved = torch.randn(sizes.hidden)

    def forward(self, states, topics, contexts):
        if self.fault == "unused":
            return states
        return self.scale * states + 9 * (states.mean(0) if self.fault == "mixes documents" else self.unsaved)


@pytest.mark.parametrize(
    ("fault", "message"),
    [("unused", r"gradient to: model\.fusion\.scale"), ("mixes documents", "batch"), ("unsaved", "after loading")],
)
def test_the_harness_catches_faults(fault, message, monkeypatch):
    monkeypatch.setitem(Fusion._registry[Fusion], "faulty", Faulty)
    with pytest.raises(AssertionError, match=message):
        check_component("fusion", "faulty", fault=fault)


def test_the_reranker_takes_a_document_whose_words_all_lie_past_its_limit(planted):
    model = tiny_setup(planted, {"model.reranker": "expected_rouge", "model.max_sentences": 2}).model
    assert "read the first 2 of 3" in model.summarize("* * *\n\n- - -\n\nYes.").warnings[0]

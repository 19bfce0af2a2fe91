import pytest
import torch

import summkit
from summkit.config.registry import base_class
from summkit.fusion import Fusion, FusionSizes
from summkit.testing import check_component, check_model

KINDS = "splitter sentence_encoder document_encoder topic_model flow fusion extractor reward optimizer schedule".split()
KINDS += ["sentence_feature", "reranker", "labels"]


COMPONENTS = [(kind, name) for kind in KINDS for name in base_class(kind).list_available()]
COMPONENTS.remove(("reward", "rewritten"))  # It needs a trained rewriter, so tests/hybrid checks it.
COMPONENTS.remove(("sentence_encoder", "pretrained"))  # It needs a checkpoint, as in test_pretrained_encoder.py.


@pytest.mark.parametrize(("kind", "name"), COMPONENTS)
def test_every_registered_component(kind, name):
    check_component(kind, name)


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


def test_the_reranker_takes_a_document_whose_words_all_lie_past_its_limit(experiment):
    overrides = {"model.reranker": "expected_rouge", "model.max_sentences": 2, "final_split": None}
    summary = summkit.train(experiment, overrides=overrides).load().summarize("* * *\n\n- - -\n\nYes.")
    assert "read the first 2 of 3" in summary.warnings[0]

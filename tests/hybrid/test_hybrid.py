import json
import random
import shutil
from pathlib import Path

import pytest

import summkit
from summkit.testing import check_model, tiny_experiment, write_tiny_backbone
from summkit.testing.planted import CUE, THEMES
from summkit.text import Candidates
from tests.helpers import write_rows

WORDS = THEMES["harbour"]


def test_the_harness():
    check_model({"model.type": "hybrid", "model.max_source_tokens": 16}, backbone="pegasus")


def buried(word):
    return "The tide dock. " * 8 + f"{CUE} {word}."


def test_it_learns_from_what_a_trained_extractor_finds_and_keeps_that_extractor(trained):
    words = random.Random(0).choices(WORDS[:2], k=16)
    data = write_rows(Path("data/train.jsonl"), [{"document": buried(w), "summary": f"The {w}."} for w in words]).parent
    shutil.copy(data / "train.jsonl", data / "validation.jsonl")
    extractor = shutil.copytree(trained.archive, "extractor")
    backbone = write_tiny_backbone(Path("backbone"), init_std=0.15)  # From larger weights it learns sooner.
    Path("tiny.json").write_text(json.dumps(tiny_experiment(data, backbone)))
    model = {"max_source_tokens": 10, "topic_model": None, "encoder_fusion": "none", "decoder_fusion": "none"}
    overrides = {
        "model": model | {"type": "hybrid", "extractor": extractor},
        "stages.topics": None,
        "stages.supervised": {"epochs": 50, "optimizer.lr": 0.01, "validate_every": 1000},
        "final_split": None,
    }
    run = summkit.train("tiny.json", overrides=overrides)
    shutil.rmtree(extractor)
    moved = run.archive.rename("moved")
    texts = [buried(word) for word in WORDS[:2]]
    assert [each.text for each in summkit.load(moved).summarize_many(texts)] == ["The ferry.", "The anchor."]
    cut = summkit.load(moved, overrides={"model.extractor": "lead"})
    assert len({each.text for each in cut.summarize_many(texts)}) == 1


def test_topics_still_see_the_whole_document(planted):
    Path("tiny.json").write_text(json.dumps(tiny_experiment(planted, write_tiny_backbone(Path("backbone")))))
    model = summkit.train("tiny.json", overrides={"model.type": "hybrid", "final_split": None}).load()
    document = Candidates.split("The ferry dock. " * 100, model.splitter)
    row, _ = model.subwords.refill(model.features([document])[0], document, model.selector)
    assert row["source_words"][0] < 48
    assert row["bag_counts"].sum() == 200


def test_a_missing_extractor_is_reported_before_any_data_is_read(planted):
    with pytest.raises(summkit.ConfigError, match=r"model\.extractor: 'runs/absent' is not"):
        summkit.train("hybrid_pubmed", data=planted, overrides={"model.extractor": "runs/absent"})

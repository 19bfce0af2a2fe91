import json
import random
import shutil
from pathlib import Path
from statistics import fmean

import pytest
import torch

import summkit
from summkit.runtime.devices.tensors import load_tensors
from summkit.summarizer.models.archive import Archive
from summkit.testing import check_model, tiny_experiment, write_tiny_backbone
from summkit.testing.planted import THEMES
from tests.helpers import metrics, write_rows


@pytest.fixture
def train(planted):
    Path("tiny.json").write_text(json.dumps(tiny_experiment(planted, write_tiny_backbone(Path("backbone")))))
    return lambda output, overrides=None, **more: summkit.train("tiny.json", output=output, overrides=overrides, **more)


def test_the_harness():
    check_model(backbone="bart")  # A hybrid passes it on PEGASUS.


def test_the_harness_without_topics():
    plain = {"topic_model": None, "encoder_fusion": "none", "decoder_fusion": "none"}
    check_model({"model": plain, "stages.topics": None}, backbone="t5")


def write_themes_past_the_window(folder):
    """Every document opens alike. Only what follows, which the encoder never reads, tells its summary."""
    generator = random.Random(0)
    for split, count in (("train", 48), ("validation", 3), ("test", 9)):
        themes = [list(THEMES.values())[number % 3] for number in range(count)]
        rows = [
            {"document": "The " * 20 + " ".join(generator.choices(words, k=30)), "summary": f"The {words[0]}."}
            for words in themes
        ]
        write_rows(folder / f"{split}.jsonl", rows)
    return folder


def test_topics_carry_an_answer_from_past_the_encoders_window(train):
    data = write_themes_past_the_window(Path("themes"))
    overrides = {
        "model.max_source_tokens": 16,
        "stages.topics": {"epochs": 15, "optimizer.lr": 0.02},
        "stages.supervised": {"epochs": 20, "optimizer.lr": 0.02, "validate_every": 200},
    }
    gated = train("gated", overrides, data=data)
    blind = train("blind", overrides | {"model.encoder_fusion": "none", "model.decoder_fusion": "none"}, data=data)
    assert gated.results["scores"]["model"]["rouge2"] == 100
    assert blind.results["scores"]["model"]["rouge2"] == pytest.approx(100 / 3)
    assert all(0 < metrics(gated.folder)[-1][f"{side}_gate"] < 1 for side in ("encoder", "decoder"))


def test_accumulation_and_checkpointing_leave_the_steps_as_they_are(train):
    exact = {"model.topic_model.sample": False, "stages.supervised.optimizer": {"type": "sgd", "momentum": 0.5}}
    exact["final_split"] = None
    saving = {"stages.supervised.micro_batch_size": 5, "model.gradient_checkpointing": True}
    runs = train("whole", exact), train("pieces", exact | saving)
    torch.testing.assert_close(*(Archive(run.archive).weights() for run in runs), rtol=1e-4, atol=1e-5)
    assert metrics(runs[0].folder)[-2]["loss"] == pytest.approx(metrics(runs[1].folder)[-2]["loss"], rel=1e-5)


def test_a_frozen_backbone_stays_as_it_was_in_bf16_too(train):
    run = train("run", {"model.freeze_backbone": True, "precision": "bf16"})
    weights = Archive(run.archive).weights()
    for name, before in load_tensors(Path("backbone/model.safetensors")).items():
        assert torch.equal(weights[f"backbone.network.{name}"], before)
    assert weights["decoder_fusion.output.weight"].any()
    assert "bf16" in run.results["hardware"]


def test_the_best_three_by_loss_are_kept_and_their_scores_averaged(train, cli):
    stage = {"epochs": 3, "validate_every": 2, "optimizer.lr": 0.02}
    run = train("run", {"keep_best": 3, "rouge_limit": 2, "stages.supervised": stage})
    validations = sorted(metrics(run.folder, stage="supervised", split="validation"), key=lambda row: row["loss"])
    kept = run.results["checkpoints"]
    assert [each["step"] for each in kept] == [row["step"] for row in validations[:3]]
    assert len(list(run.folder.glob("checkpoints/best-*"))) == 3
    scores = [each["scores"]["rouge1"] for each in kept]
    assert len(set(scores)) > 1
    assert run.results["checkpoint_mean"]["rouge1"] == fmean(scores)
    assert "mean of the best 3" in cli("train", "run/config.json", "-o", "run", "--resume").out


def test_an_archive_needs_neither_its_backbone_nor_a_network(train, monkeypatch):
    run, text = train("run", {"model.generation.beams": 3, "final_split": None}), "The ferry tide. Notably dock."
    expected = run.load().summarize(text).text
    shutil.rmtree("backbone")
    with monkeypatch.context() as patch:
        for name in ("socket.socket.connect", "socket.getaddrinfo"):
            patch.setattr(name, lambda *_, **__: pytest.fail("The network was used."))
        model = summkit.load(run.archive.rename("moved"))
        assert (model.search.beams, model.summarize(text).text) == (3, expected)
    assert {path.suffix for path in Path("moved").iterdir()} == {".json", ".md", ".safetensors"}
    assert summkit.load("moved", overrides={"model.generation.beams": 1}).search.beams == 1
    again = train("again", {"stages.topics": None, "final_split": None}, start_from="moved")
    assert again.results["best"]["metrics"]["loss"] < run.results["best"]["metrics"]["loss"]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"model.max_source_tokens": 65}, "has only 64 positions"),
        ({"model.topic_model": None}, "the encoder_fusion 'gated' needs a topic_model"),
        ({"model.generation.min_tokens": 20}, "min_tokens must be below"),
        ({"stages.later.type": "actor_critic"}, "stages.later"),
        ({"model.backbone": "."}, "config.json"),
        ({"model.backbone": "./absent/folder"}, "Can't load the checkpoint"),
    ],
)
def test_mistakes_are_explained(train, overrides, message):
    with pytest.raises(summkit.SummkitError, match=message):
        train("run", overrides)

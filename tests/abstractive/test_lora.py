"""Adapters in place of training the backbone itself."""

import json
import sys
from pathlib import Path

import pytest
import torch

import summkit
from summkit.summarizer.models.archive import Archive
from summkit.testing import tiny_experiment, write_tiny_backbone
from summkit.training.update import Updater
from tests.abstractive.models import abstractor, random_rows

LORA = {"model.lora": {"rank": 2, "dropout": 0.1}, "model.gradient_checkpointing": True, "keep_best": 2}
LORA |= {"stages.supervised.validate_every": 2, "rouge_limit": 2, "model.generation.max_tokens": 8}


@pytest.fixture
def train(planted):
    Path("tiny.json").write_text(json.dumps(tiny_experiment(planted, write_tiny_backbone(Path("backbone")))))
    return lambda output, overrides=LORA, **more: summkit.train("tiny.json", output=output, overrides=overrides, **more)


def test_merged_weights_compute_what_pefts_adapters_do(backbone):
    adapted, plain, rows = abstractor(backbone, lora={"rank": 3, "alpha": 2}), abstractor(backbone), random_rows(3)
    adapted.begin_training()
    before = plain.supervised_terms(rows, 0)["task"].total.item()
    for name, parameter in adapted.backbone.named_parameters():
        assert parameter.requires_grad == ("lora_" in name)
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.3)
    plain.load_state_dict(adapted.archived_weights(adapted.state_dict()))
    ours, theirs = (each.eval().supervised_terms(rows, 0)["task"].total.item() for each in (plain, adapted))
    assert ours == pytest.approx(theirs, rel=1e-4)
    assert ours != pytest.approx(before, rel=1e-3)


def test_a_frozen_encoder_gets_no_adapters(bart):
    model = abstractor(bart, lora={}, freeze_backbone="encoder")
    model.begin_training()
    assert {name.split(".")[2] for name, each in model.backbone.named_parameters() if each.requires_grad} == {"decoder"}


def test_it_trains_with_the_gates_resumes_and_loads_as_a_plain_archive(train, monkeypatch):
    start = Archive(train("start", {"stages.supervised.optimizer.lr": 1e-30, "final_split": None}).archive).weights()
    run = train("run")
    weights = Archive(run.archive).weights()
    assert weights.keys() == start.keys()
    for part, is_trained in (("k_proj.weight", True), ("shared", False), ("layer_norm", False), ("_fusion", True)):
        assert any(not torch.allclose(weights[n], start[n], atol=1e-12) for n in weights if part in n) == is_trained

    update, calls = Updater.update, iter(range(5, -9, -1))

    def interrupted(*arguments):
        if not next(calls):
            raise KeyboardInterrupt
        update(*arguments)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Updater, "update", interrupted)
        train("broken")
    resumed = Archive(train("broken", resume=True).archive).weights()
    assert all(torch.equal(resumed[name], weights[name]) for name in weights)

    train("further", LORA | {"final_split": None}, start_from=run)
    monkeypatch.setitem(sys.modules, "peft", None)
    assert summkit.load(run).summarize("The ferry tide.").text
    with pytest.raises(summkit.SummkitError, match=r"summkit\[lora\]"):
        train("without")

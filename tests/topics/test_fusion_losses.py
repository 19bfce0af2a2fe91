"""A fusion's own losses and figures, as the plugin guide adds them."""

import json
import runpy
from pathlib import Path

import pytest
import torch

import summkit
from summkit.fusion import Fusion
from summkit.runtime.errors import SummkitError
from summkit.summarizer.models.archive import Archive
from summkit.testing import tiny_experiment, write_tiny_backbone
from tests.abstractive.models import abstractor, random_rows, write_lively_backbone
from tests.docs.pages import save_files
from tests.helpers import metrics

SIDES = ("encoder", "decoder")


@pytest.fixture(autouse=True)
def guide():
    save_files("docs/writing-a-fusion.md")
    runpy.run_path("test_shift.py")["load_plugins"](["shift.py"])


def train(planted, name, overrides, backbone=None):
    Path("tiny.json").write_text(json.dumps(tiny_experiment(planted, backbone)))
    brief = {"final_split": None, "rouge_limit": 1, "stages.topics": None, "model.topic_model.sample": False}
    return summkit.train("tiny.json", output=name, overrides=brief | overrides)


def test_a_loss_is_the_mean_over_real_positions_with_each_document_counted_by_its_target(tmp_path):
    fusions = {f"{side}_fusion": {"type": "shift", "penalty": 0.5} for side in SIDES}
    model, rows = abstractor(write_lively_backbone(tmp_path, "bart"), **fusions), random_rows(3)
    terms = model.supervised_terms(rows, 0)
    mixtures = model.topic_model.read(rows, torch.device("cpu")).topics.mixture
    tokens = torch.tensor([len(row["target_ids"]) for row in rows])
    for side in SIDES:
        sizes = getattr(model, f"{side}_fusion").vectors(mixtures).square().mean(1)
        term = terms[f"{side}_change"]
        assert (term.weight, term.count) == (0.5, terms["task"].count)
        torch.testing.assert_close(term.total, sizes @ tokens.float())
        assert terms[f"{side}_top_topic"].total.item() == pytest.approx(mixtures.amax(1).sum().item())


def test_a_loss_trains_the_extractor_in_both_stages_and_without_a_weight_is_only_logged(planted):
    stage = {"stages.supervised": {"epochs": 3, "optimizer.lr": 0.02}}
    runs = [train(planted, f"run{n}", stage | {"model.fusion": {"type": "shift", "penalty": n}}) for n in (0, 100)]
    for name in ("supervised", "actor_critic"):
        free, held = (metrics(run.folder, stage=name, split="train")[-1] for run in runs)
        assert held["fusion_change"] < free["fusion_change"] / 2 and 0 < held["top_topic"] <= 1
    free, held = (metrics(run.folder, stage="supervised", split="train")[0] for run in runs)
    assert free["loss"] == pytest.approx(free["task"] + free["topic"], rel=0.05)
    assert held["loss"] == pytest.approx(held["task"] + held["topic"] + 100 * held["fusion_change"], rel=0.05)


def test_accumulating_gradients_leaves_its_steps_as_they_are(planted, tmp_path):
    backbone = write_tiny_backbone(tmp_path / "backbone")
    exact = {f"model.{side}_fusion": {"type": "shift", "penalty": 3} for side in SIDES}
    exact["stages.supervised"] = {"max_steps": 2, "optimizer": {"type": "sgd"}, "validate_every": 2}
    runs = [train(planted, f"run{n}", exact | {"stages.supervised.micro_batch_size": n}, backbone) for n in (None, 5)]
    torch.testing.assert_close(*(Archive(run.archive).weights() for run in runs), rtol=1e-4, atol=1e-5)


def test_a_loss_of_the_wrong_shape_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(Fusion.by_name("shift"), "losses", lambda self, fused: {"all": (1, fused.after.mean())})
    model = abstractor(write_lively_backbone(tmp_path, "bart"), encoder_fusion="shift")
    with pytest.raises(SummkitError, match=r"Shift.losses must give 'all' one value for each of the batch's 3 doc"):
        model.supervised_terms(random_rows(3), 0)

"""A GPU gives the CPU's results."""

import json
import math
from pathlib import Path

import pytest
import torch

import summkit
from summkit.config.validation import resolve
from summkit.runtime.devices.hardware import Hardware
from summkit.testing import check_model, tiny_experiment, write_tiny_backbone
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.stages import Step
from summkit.training.train import set_up
from summkit.training.update import Updater
from tests.abstractive.models import abstractor, random_rows, write_lively_backbone
from tests.helpers import metrics, parse_rows, tiny_setup
from tests.training.workers import check_workers

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("fusion", ["none", "tr", "twd"])
def test_the_harness(fusion):
    check_model({"device": "cuda", "model.fusion.type": fusion})


@pytest.mark.parametrize("name", ["topics", "supervised", "actor_critic"])
def test_losses_and_gradients_agree(planted, name):
    results = []
    for device in ("cpu", "cuda"):
        setup = tiny_setup(planted, {"model.topic_model.sample": False, "stages.actor_critic.sample": False})
        setup.model.place(Hardware.choose(device, "fp32"))
        stage = setup.stages[name].to(device)
        dataset = setup.corpus.dataset("train", stage.featurizers())
        terms = stage.terms([dataset[row] for row in range(16)], Step(Group(), 1)).values()
        loss = sum(term.weight * term.total / term.count for term in terms if term.weight)
        loss.backward()
        results.append([loss.cpu(), *(each.grad.cpu() for each in stage.parameters() if each.grad is not None)])
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-5)


@pytest.mark.parametrize("backbone", [None, "bart"])
def test_gradients_in_bf16_are_near_those_in_fp32(planted, tmp_path, backbone):
    config = tiny_experiment(planted, backbone and write_tiny_backbone(tmp_path / "backbone"))
    setup, gradients = set_up(resolve(Experiment, config, {"model.topic_model.sample": False})), []
    setup.prepare()
    dataset = setup.corpus.dataset("train", setup.model.featurizers())
    for precision in ("fp32", "bf16"):
        setup.model.place(Hardware.choose("cuda", precision))
        setup.model.train().zero_grad()
        torch.manual_seed(0)
        with setup.model.hardware.autocast():
            loss = setup.model.supervised_terms([dataset[row] for row in range(16)], 0)["task"].total
        loss.backward()
        gradients.append(torch.cat([each.grad.flatten() for each in setup.model.parameters() if each.grad is not None]))
    assert 0 < (gradients[1] - gradients[0]).norm() < 0.1 * gradients[0].norm()


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_a_gpu_run_learns_and_its_archive_works_on_a_cpu(experiment, planted, precision):
    overrides = {"device": "cuda", "precision": precision, "stages.supervised": {"epochs": 40, "optimizer.lr": 0.02}}
    run = summkit.train(experiment, output="run", overrides=overrides)
    assert all(math.isfinite(row["loss"]) for row in metrics(run.folder))
    assert run.results["scores"]["model"]["rouge2"] > 95
    texts = [row["document"] for row in parse_rows((planted / "test.jsonl").read_text())]
    on_cpu, on_gpu = (
        [each.text for each in summkit.load(run, device=d).summarize_many(texts)] for d in ("cpu", "cuda")
    )
    assert on_cpu == on_gpu


@pytest.mark.parametrize("family", ["bart", "pegasus", "t5"])
def test_the_harness_on_an_abstractor(family):
    check_model({"device": "cuda"}, backbone=family)


@pytest.mark.parametrize("name", ["vae", "flow", "prodlda", "pfa"])
def test_the_harness_with_other_topics(name):
    check_model({"device": "cuda", "model.topic_model.type": name})


@pytest.mark.parametrize("family", ["bart", "pegasus", "t5"])
def test_beam_search_agrees(family, tmp_path):
    model, rows = abstractor(write_lively_backbone(tmp_path, family)), random_rows(8)
    on_cpu = model.generate(rows)
    model.place(Hardware.choose("cuda", "fp32"))
    assert model.generate(rows) == on_cpu


@pytest.mark.parametrize("family", ["bart", "t5"])
def test_a_published_checkpoint_agrees_and_decodes_in_bf16(family, tmp_path):
    folder, rows = write_lively_backbone(tmp_path, family), random_rows(8)
    settings = (("cpu", "fp32"), ("cuda", "fp32"), ("cuda", "bf16"))
    overrides = {"model.generation.max_tokens": 8}
    on_cpu, on_gpu, rounded = (
        summkit.load(folder, overrides=overrides, device=device, precision=precision).generate(rows)
        for device, precision in settings
    )
    assert on_gpu == on_cpu
    assert sum(ours[:2] == theirs[:2] for ours, theirs in zip(rounded, on_cpu, strict=True)) >= 3


def test_an_abstractor_learns_in_bf16_with_accumulation_and_checkpointing(planted, tmp_path):
    Path("tiny.json").write_text(json.dumps(tiny_experiment(planted, write_tiny_backbone(tmp_path / "backbone"))))
    stage = {"epochs": 30, "micro_batch_size": 8, "optimizer.lr": 0.01, "validate_every": 10}
    overrides = {
        "device": "cuda",
        "precision": "bf16",
        "model.gradient_checkpointing": True,
        "stages.supervised": stage,
    }
    losses = [
        row["loss"] for row in metrics(summkit.train("tiny.json", overrides=overrides).folder, split="validation")
    ]
    assert losses[-1] < losses[1] - 0.5


@pytest.mark.parametrize("backbone", [None, "bart", "t5"])
def test_a_step_never_waits_for_the_card(planted, tmp_path, backbone):
    config = tiny_experiment(planted, backbone and write_tiny_backbone(tmp_path / "backbone", backbone))
    setup = set_up(resolve(Experiment, config, {} if backbone else {"model.reranker": "expected_rouge"}))
    setup.prepare()
    setup.model.place(Hardware.choose("cuda"))
    for stage in setup.stages.values():
        dataset, updater = setup.corpus.dataset("train", stage.featurizers()), Updater(stage.to("cuda").train())
        try:
            for mode in ("default", "error"):  # The first step sets up the libraries.
                torch.cuda.set_sync_debug_mode(mode)
                updater.update(updater.collate([dataset[row] for row in range(16)]), Step(Group(), 0.5), 1)
        finally:
            torch.cuda.set_sync_debug_mode("default")
        assert math.isfinite(updater.read()["loss"])


def test_workers_on_all_the_cards_take_the_steps_of_one(experiment):
    """Over NCCL if there are several. Two share a single card, over Gloo."""
    check_workers(experiment, max(torch.cuda.device_count(), 2), "cuda")

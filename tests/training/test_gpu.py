"""A GPU gives the CPU's results."""

import math

import pytest
import torch

import summkit
from summkit.summarizer.hardware import Hardware
from summkit.testing import check_model
from summkit.training.group import Group
from summkit.training.stages import Step
from tests.helpers import metrics, parse_rows, tiny_setup

pytestmark = pytest.mark.gpu


@pytest.mark.parametrize("fusion", ["none", "tr", "twd"])
def test_the_harness(fusion):
    check_model({"device": "cuda", "model.fusion.type": fusion})


@pytest.mark.parametrize("name", ["topics", "supervised", "actor_critic"])
def test_losses_and_gradients_agree(planted, name):
    results = []
    for device in ("cpu", "cuda"):
        setup = tiny_setup(planted, {"model.topic_model.sample": False, "stages.actor_critic.sample": False})
        setup.model.place(Hardware.choose(device))
        stage = setup.stages[name].to(device)
        dataset = setup.corpus.dataset("train", stage.featurizers())
        terms = stage.terms([dataset[row] for row in range(16)], Step(Group(), 1)).values()
        loss = sum(term.weight * term.total / term.count for term in terms if term.weight)
        loss.backward()
        results.append([loss.cpu(), *(each.grad.cpu() for each in stage.parameters() if each.grad is not None)])
    torch.testing.assert_close(*results, rtol=1e-3, atol=1e-5)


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

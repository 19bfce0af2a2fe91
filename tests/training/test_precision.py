import math
import os

import pytest
import torch

import summkit
from summkit.runtime.batching import prefetched
from summkit.runtime.devices.hardware import Hardware
from summkit.training.group import Group
from summkit.training.stages import Step
from summkit.training.update import Updater
from tests.helpers import metrics, parse_rows, python, tiny_setup


@pytest.mark.parametrize("native", [False, True])
def test_auto_follows_the_processor_and_a_choice_overrides_it(native, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    monkeypatch.setattr(torch.backends.mkldnn, "is_available", lambda: True)
    assert [Hardware.choose("cpu", name).bf16 for name in ("auto", "fp32", "bf16")] == [native, False, True]


def test_an_extractor_summarizes_in_fp32_unless_told_otherwise(trained, planted, monkeypatch):
    monkeypatch.setattr("summkit.runtime.devices.hardware._has_bf16", lambda device: True)
    text = parse_rows((planted / "test.jsonl").read_text())[0]["document"]
    auto, fp32, bf16 = (
        summkit.load(trained, device="cpu", precision=p).summarize(text) for p in ("auto", "fp32", "bf16")
    )
    assert auto == fp32 != bf16
    assert bf16.text == fp32.text


@pytest.mark.parametrize(("fusion", "epochs"), [("tr", 15), ("twd", 1), ("gated", 1)])
def test_every_stage_trains_in_bf16(experiment, fusion, epochs):
    stage = {"epochs": epochs, "optimizer.lr": 0.02}
    overrides = {"precision": "bf16", "model.fusion.type": fusion, "stages.supervised": stage, "final_split": None}
    run = summkit.train(experiment, overrides=overrides)
    assert all(math.isfinite(row["loss"]) for row in metrics(run.folder)) and "bf16" in run.results["hardware"]
    assert epochs == 1 or run.results["best"]["metrics"]["rouge2"] > 90


def test_actor_critic_reaches_the_same_weights_in_bf16(planted):
    """It rolls out without gradients first, and a cast that autocast keeps from then would have none."""
    reached = []
    for precision in ("fp32", "bf16"):
        setup = tiny_setup(planted)
        setup.model.place(Hardware.choose("cpu", precision))
        stage = setup.stages["actor_critic"].train()
        dataset = setup.corpus.dataset("train", stage.featurizers())
        Updater(stage)._backward([[dataset[row] for row in range(8)]], Step(Group(), 0))
        reached.append({name for name, each in setup.model.named_parameters() if each.grad is not None})
    assert "extractor.attention.key.weight" in reached[0] == reached[1]


def test_an_lstm_runs_in_bf16_on_a_processor_without_avx512():
    script = """
import torch
from summkit.runtime.devices.hardware import Hardware

torch.manual_seed(0)
lstm, inputs = torch.nn.LSTM(8, 8), torch.randn(5, 3, 8)
with Hardware.choose("cpu", "bf16").autocast():
    lowered = lstm(inputs)[0].float()
lowered.sum().backward()
print(float((lowered - lstm(inputs)[0]).detach().abs().max()), torch.backends.mkldnn.enabled)
"""
    limited = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2"}
    error, restored = python(script, env=limited).split()
    assert 0 < float(error) < 0.02 and restored == "True"


def test_prefetching_keeps_the_order_and_runs_a_little_ahead_after_the_first():
    items = iter(range(8))
    squares = prefetched(lambda number: number**2, items)
    assert next(squares) == 0 and next(items) == 1
    assert next(squares) == 4 and next(items) == 5
    assert list(squares) == [9, 16, 36, 49]
    assert list(prefetched(abs, [])) == []

"""With too old a driver, torch counts a GPU that it can't use."""

import pytest
import torch

import summkit
from summkit.runtime.devices.resources import Resources
from tests.helpers import DOC


@pytest.fixture(autouse=True)
def old_driver(trained, monkeypatch):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 2)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)


def test_auto_is_the_cpu_and_ray_is_told_of_no_gpu(trained):
    assert summkit.load(trained, device="auto").summarize(DOC) == summkit.load(trained, device="cpu").summarize(DOC)
    assert Resources.local().gpus == 0


@pytest.mark.parametrize("flags", [[], ["--workers", 2]])
def test_cuda_is_refused_before_any_work(cli, experiment, flags):
    assert "--device cpu" in cli("train", experiment, "--device", "cuda", *flags, fails=True).err


def test_the_refusal_names_the_driver(trained):
    with pytest.raises(summkit.SummkitError, match=r"0 usable GPU.*torch sees 2.*driver"):
        summkit.load(trained, device="cuda")

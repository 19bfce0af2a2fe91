from pathlib import Path

import pytest
import torch
from torch import nn

import summkit
from summkit.runtime.devices.hardware import Hardware, has_onednn
from summkit.runtime.devices.linear import Int8Linear, PackedLinear
from summkit.runtime.errors import SummkitError
from summkit.testing import write_tiny_backbone
from tests.abstractive.models import abstractor, random_rows
from tests.abstractive.test_checkpoints import another_family
from tests.helpers import DOC

pytestmark = pytest.mark.skipif(not has_onednn(torch.device("cpu")), reason="needs an x86 processor")


@pytest.fixture(autouse=True)
def seeded_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


@pytest.mark.parametrize("bias", [True, False])
def test_packing_changes_no_product(bias):
    linear, inputs = nn.Linear(70, 33, bias), torch.randn(5, 3, 70).transpose(0, 1)
    torch.testing.assert_close(PackedLinear(linear)(inputs), linear(inputs))


@pytest.mark.parametrize("bias", [True, False])
def test_int8_is_near_fp32_for_tokens_of_any_size_and_sign(bias):
    linear, noise = nn.Linear(256, 40, bias), torch.randn(5, 256)
    inputs = torch.stack([noise[0], noise[1] * 1e4, noise[2].abs(), -noise[3].abs() - 1, noise[4] * 0])
    expected, found = linear(inputs), Int8Linear(linear)(inputs)
    assert ((found - expected).norm(dim=1) <= 0.02 * expected.norm(dim=1)).all()
    torch.testing.assert_close(Int8Linear(linear)(inputs[:1]), found[:1])


def test_the_largest_integers_do_not_overflow():
    linear = nn.Linear(512, 16, bias=False)
    linear.weight.fill_(1)
    torch.testing.assert_close(Int8Linear(linear)(torch.ones(2, 512)), torch.full((2, 16), 512.0))


@pytest.mark.parametrize("family", ["bart", "pegasus", "t5"])
@pytest.mark.parametrize("gated", [False, True])
def test_a_step_in_int8_is_near_that_in_fp32(family, gated):
    folder, logits = write_tiny_backbone(Path("m"), family, **({} if family == "t5" else {"init_std": 0.2})), []
    model = abstractor(folder)
    for precision in ("fp32", "int8"):
        if gated:
            model.place(Hardware.choose("cpu", precision))
            model.eval()
        else:
            model = summkit.load(folder, device="cpu", precision=precision)
        logits.append(model.decoder(random_rows(2)).advance(torch.tensor([[2], [2]])))
    assert 0 < (logits[0] - logits[1]).abs().max() < 0.2 * logits[0].std()


def test_int8_is_refused_where_it_cannot_work(cli, experiment, monkeypatch):
    assert "'bf16'" in cli("train", experiment, "--precision", "int8", fails=True).err
    with pytest.raises(SummkitError, match="only for bart"):
        summkit.load(another_family(Path("m")), device="cpu", precision="int8")
    monkeypatch.setattr(torch.cpu, "get_capabilities", dict)
    with pytest.raises(SummkitError, match="x86"):
        Hardware.choose("cpu", "int8")


def test_a_torch_without_the_private_kernels_gives_the_same_summary(cli, bart, monkeypatch):
    command = ["summarize", "-m", bart, "--device", "cpu", "--precision"]
    expected = cli(*command, "fp32", stdin=DOC.encode()).out
    for name in ("mkldnn", "onednn"):
        monkeypatch.setattr(torch.ops, name, object())
    assert cli(*command, "fp32", stdin=DOC.encode()).out == expected
    lowered = cli(*command, "int8", stdin=DOC.encode())
    assert lowered.out == expected and "so fp32 is used" in lowered.err
    with Hardware.choose("cpu", "bf16").autocast():
        assert nn.LSTM(4, 4)(torch.ones(2, 1, 4))[0].isfinite().all()

"""A checkpoint whose settings only transformers' `generate` can follow."""

from pathlib import Path

import pytest
import torch
import transformers
from torch import nn

import summkit
from summkit.runtime.devices.hardware import has_onednn
from tests.abstractive.models import random_rows, write_lively_backbone


@pytest.mark.skipif(not has_onednn(torch.device("cpu")), reason="needs an x86 processor")
@pytest.mark.parametrize("family", ["bart", "pegasus", "t5"])
def test_it_gets_the_quick_linear_layers_and_writes_the_same(family):
    folder, rows = write_lively_backbone(Path("m"), family), random_rows(2)
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(folder)
    theirs.generation_config.update(num_beams=2, max_new_tokens=8, repetition_penalty=3.0)
    theirs.generation_config.save_pretrained(folder)
    ours = summkit.load(folder, device="cpu", precision="fp32")
    assert ours.backbone is None
    assert not any(isinstance(layer, nn.Linear) for layer in ours.network.modules())
    assert ours.generate(rows) == [theirs.generate(torch.tensor(r["source_ids"])[None])[0, 1:].tolist() for r in rows]

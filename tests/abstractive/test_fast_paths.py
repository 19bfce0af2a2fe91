import pytest
import torch
from torch.nn import functional

from summkit.abstractive import backbone as backbones
from summkit.abstractive.beam_search import CachedDecoder
from summkit.runtime.devices.hardware import Hardware
from summkit.testing import write_tiny_backbone
from tests.abstractive.models import abstractor, random_rows


@pytest.mark.parametrize("biased", [False, True])
def test_unfused_attention_is_sdpa(biased):
    torch.manual_seed(0)
    query, (key, value), bias = torch.randn(2, 3, 4, 8), torch.randn(2, 2, 3, 5, 8), torch.randn(1, 3, 1, 5) * biased
    mask = (torch.arange(5) < torch.tensor([[5], [2]]))[:, None, None]
    expected = functional.scaled_dot_product_attention(query, key, value, bias.where(mask, -torch.inf), scale=0.3)
    found = backbones.unfused_attention(query * 0.3, key, value, mask, bias if biased else None)
    torch.testing.assert_close(found, expected.transpose(1, 2))


@torch.no_grad()
def test_encoding_in_pieces_changes_no_state(backbone, monkeypatch):
    model = abstractor(backbone).backbone
    ids, mask = model.pad(random_rows(7), "source_ids")
    monkeypatch.setattr(backbones, "TOKENS_AT_ONCE", 80)
    whole = model.network.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state
    torch.testing.assert_close(model.encode(ids, mask)[0][mask], whole[mask], rtol=1e-3, atol=1e-3)


def test_a_document_is_kept_once_for_all_its_beams(backbone):
    model = abstractor(backbone)
    with model.inference():
        decoder = model.decoder(random_rows(2))
        decoder.advance(torch.tensor([[2], [2]]))
        decoder.select(torch.tensor([0, 0, 0, 1, 1, 1]), None)
        assert decoder.advance(torch.tensor([[5, 6, 7], [5, 6, 7]])).shape[:2] == (2, 3)
    own, read = decoder.cache.self_attention_cache, decoder.cache.cross_attention_cache
    assert (len(own.layers[0].keys), len(read.layers[0].keys)) == (6, 2)


@pytest.mark.parametrize("family", ["bart", "pegasus", "t5"])
def test_beams_in_bf16_are_near_those_in_fp32(family, tmp_path):
    model, logits = (
        abstractor(write_tiny_backbone(tmp_path, family, **({} if family == "t5" else {"init_std": 0.2}))),
        [],
    )
    for precision in ("fp32", "bf16"):
        model.place(Hardware.choose("cpu", precision))
        with model.inference():
            decoder = CachedDecoder(model.backbone, model.decoder_fusion, model.encode(random_rows(2))[0])
            decoder.advance(torch.tensor([[2], [2]]))
            decoder.select(torch.tensor([0, 0, 1, 1]), None)
            logits.append(decoder.advance(torch.tensor([[5, 6], [7, 8]])).float())
    assert 0 < (logits[0] - logits[1]).abs().max() < 0.1 * logits[0].std()

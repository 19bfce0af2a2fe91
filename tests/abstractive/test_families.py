"""Checkpoints as their authors meant them."""

import json
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers

import summkit
from summkit.abstractive.subwords import Subwords
from tests.abstractive.models import write_lively_backbone
from tests.abstractive.test_checkpoints import publish

TASK = {"summarization": {"num_beams": 4, "min_length": 30, "max_length": 50, "prefix": "tide "}}
TOKENS = {"vocab_size": 64, "pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 2}
LIKE_BART = TOKENS | {"d_model": 16, "init_std": 0.5}
LIKE_BART |= {
    f"{side}_{key}": n
    for side in ("encoder", "decoder")
    for key, n in (("layers", 1), ("attention_heads", 2), ("ffn_dim", 16))
}
LIKE_T5 = TOKENS | {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
LIKE_BERT = {
    "vocab_size": 64,
    "hidden_size": 16,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 16,
}
LONG = "The ferry tide anchor dock cargo. " * 60
FEW_TOKENS = {"model.generation.max_tokens": 6, "model.generation.beams": 1}


def saved(config):
    folder = write_lively_backbone(Path("m"), "bart")
    torch.manual_seed(0)
    transformers.AutoModelForSeq2SeqLM.from_config(config).save_pretrained(folder)
    return folder


def encoder_inputs(model, keyword="input_ids"):
    seen = []
    model.network.get_encoder().register_forward_pre_hook(
        lambda _, __, given: seen.append(given[keyword]), with_kwargs=True
    )
    return seen


def test_a_fine_tunes_own_search_beats_what_it_inherited():
    folder = write_lively_backbone(Path("m"), "t5", task_specific_params=TASK)
    base = summkit.load(folder)
    tuned = summkit.load(publish(folder, num_beams=2, max_length=30))
    assert [(each.search.beams, each.search.min_tokens, each.search.max_tokens) for each in (base, tuned)] == [
        (4, 29, 49),
        (2, 0, 29),
    ]
    assert base.subwords.prefix == tuned.subwords.prefix == "tide "


def test_a_t5_without_a_prefix_is_told_to_summarize(capsys):
    folder = write_lively_backbone(Path("m"), "t5")
    assert summkit.load(folder).subwords.prefix == "summarize: "
    assert "model.prefix" in capsys.readouterr().err
    assert summkit.load(folder, overrides={"model.prefix": ""}).subwords.prefix == ""
    assert "model.prefix" not in capsys.readouterr().err


def test_led_has_global_attention_and_its_limits():
    limits = {"max_encoder_position_embeddings": 100, "max_decoder_position_embeddings": 16, "attention_window": 8}
    folder = saved(transformers.LEDConfig(**LIKE_BART, **limits))
    model = summkit.load(folder)
    masks = encoder_inputs(model, "global_attention_mask")
    model.summarize(LONG)
    assert masks[0][0].nonzero().tolist() == [[0]]
    assert (model.subwords.max_source, model.search.max_tokens) == (96, 16)
    for key in ("max_source_tokens", "generation.max_tokens"):
        with pytest.raises(summkit.SummkitError, match="has only"):
            summkit.load(folder, overrides={f"model.{key}": 101})


@pytest.mark.parametrize(("family", "room"), [("bert", 34), ("roberta", 32)])
def test_each_half_of_a_bert2bert_has_its_limit(family, room):
    halves = (
        transformers.AutoConfig.for_model(family, max_position_embeddings=size, pad_token_id=1, **LIKE_BERT)
        for size in (34, 22)
    )
    config = transformers.EncoderDecoderConfig.from_encoder_decoder_configs(*halves)
    folder = publish(saved(config), decoder_start_token_id=0, eos_token_id=2, pad_token_id=1, suppress_tokens=[2])
    model = summkit.load(folder)
    assert (model.subwords.max_source, model.search.max_tokens) == (room, room - 12)
    row = model.subwords.source(LONG)
    assert (len(row["source_ids"]), len(model.generate([row])[0])) == (room, room - 12)


@pytest.mark.parametrize(("family", "tokens"), [("longt5", 4096), ("mt5", 512)])
def test_t5s_kin_read_what_they_were_made_for(family, tokens, capsys):
    config = transformers.AutoConfig.for_model(family, **LIKE_T5, **({"n_positions": tokens} if tokens > 512 else {}))
    model = summkit.load(saved(config), overrides=FEW_TOKENS)
    seen = encoder_inputs(model)
    model.summarize(LONG * 2)
    assert min(tokens, 841) - 8 < seen[0].shape[1] <= tokens
    assert (model.subwords.prefix, "stores no instruction" in capsys.readouterr().err) == ("", True)


def test_mt5s_sentinels_are_not_words():
    vocabulary = {"<unk>": 0, "<extra_id_0>": 1, "ferry": 2}
    tokenizer = {"model": {"type": "WordLevel", "vocab": vocabulary, "unk_token": "<unk>"}}
    assert Subwords(tokenizer, "", 8, 8).decode([1, 2, 1]) == "ferry"


def test_a_short_source_does_not_change_how_bigbird_reads_the_next():
    config = transformers.BigBirdPegasusConfig(
        **LIKE_BART, block_size=4, num_random_blocks=1, max_position_embeddings=64
    )
    model, states = summkit.load(saved(config), overrides=FEW_TOKENS), []
    model.network.get_encoder().register_forward_hook(lambda _, __, output: states.append(output[0]))
    long = {"source_ids": np.random.default_rng(0).integers(4, 36, 64)}
    model.generate([long, {"source_ids": np.arange(4, 12)}, long])
    assert torch.equal(states[0], states[2])
    assert model.network.get_encoder().attention_type == "block_sparse"


@pytest.mark.parametrize("kind", ["MBartTokenizer", "MBart50Tokenizer"])
def test_mbart_is_told_both_languages_and_prints_neither(kind):
    vocabulary = [(each, 0.0) for each in ("<s>", "<pad>", "</s>", "<unk>", "▁le", "▁bac", ".")]
    tokenizer = getattr(transformers, kind)(vocab=vocabulary, src_lang="fr_XX", tgt_lang="de_DE")
    sizes = LIKE_BART | {"vocab_size": len(tokenizer)}
    transformers.MBartForConditionalGeneration(transformers.MBartConfig(**sizes)).save_pretrained("m")
    tokenizer.save_pretrained("m")
    assert json.loads(Path("m/tokenizer_config.json").read_text())["tgt_lang"] == "de_DE"
    model, decoded = summkit.load("m", overrides=FEW_TOKENS), []
    sources, (french, german) = encoder_inputs(model), tokenizer.convert_tokens_to_ids(["fr_XX", "de_DE"])
    model.network.get_decoder().register_forward_pre_hook(
        lambda _, __, given: decoded.append(int(given["input_ids"][0, -1])), with_kwargs=True
    )
    summary = model.summarize("le bac le bac.")
    assert sources[0][0].tolist() == tokenizer("le bac le bac.")["input_ids"]
    assert french in sources[0][0]
    assert decoded[: 1 if kind == "MBartTokenizer" else 2] == ([german] if kind == "MBartTokenizer" else [2, german])
    assert "_" not in summary.text

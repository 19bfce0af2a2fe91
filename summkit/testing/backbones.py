"""Tiny random backbones, which know the words of the planted corpus."""

from itertools import chain
from pathlib import Path
from typing import Any

import torch
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers, processors

from summkit.testing.planted import CUE, THEMES

_SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
_BEGIN, _PADDING, _END = range(3)
_SIZES = {
    "encoder_layers": 1,
    "decoder_layers": 2,
    "encoder_attention_heads": 2,
    "decoder_attention_heads": 2,
    "encoder_ffn_dim": 32,
    "decoder_ffn_dim": 32,
    "max_position_embeddings": 64,
    "dropout": 0.0,
    "forced_eos_token_id": _END,
}
_FAMILIES: dict[str, dict[str, Any]] = {
    "bart": _SIZES | {"decoder_start_token_id": _END},
    "pegasus": _SIZES | {"decoder_start_token_id": _PADDING, "scale_embedding": True},
    "t5": {
        "decoder_start_token_id": _PADDING,
        "num_layers": 2,
        "num_heads": 2,
        "d_kv": 8,
        "d_ff": 32,
        "dropout_rate": 0,
    },
}


def write_tiny_backbone(folder: Path, family: str = "bart", **settings: Any) -> Path:
    """Save a `bart`, `pegasus` or `t5` checkpoint, with `settings` in its configuration, and return its folder."""
    import transformers

    words = [*_SPECIAL, ".", *(f"▁{word}" for word in chain([CUE, "The"], *THEMES.values()))]
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(words)}, unk_token="<unk>"))
    tokenizer.add_special_tokens(_SPECIAL)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Split(Regex(r"\."), "isolated")]
    )
    tokenizer.decoder = decoders.Metaspace()
    template = "<s> $A </s>" if family == "bart" else "$A </s>"
    tokenizer.post_processor = processors.TemplateProcessing(template, special_tokens=[("<s>", _BEGIN), ("</s>", _END)])
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(folder)

    common = {"vocab_size": len(words), "d_model": 16, "pad_token_id": _PADDING, "eos_token_id": _END}
    config = transformers.AutoConfig.for_model(family, **(common | _FAMILIES[family] | settings))
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        model = transformers.AutoModelForSeq2SeqLM.from_config(config)
    if family == "bart":
        model.generation_config.forced_bos_token_id = _BEGIN
    model.save_pretrained(folder)
    return folder

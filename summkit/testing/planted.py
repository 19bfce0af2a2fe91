"""A made-up corpus whose topics and summaries are known, and tiny random backbones that know its words."""

import json
import random
from itertools import chain
from pathlib import Path
from typing import Any

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors

THEMES = {
    "harbour": "ferry anchor tide dock cargo sailor buoy mast crane pier".split(),
    "orchard": "apple cider branch blossom harvest pear ladder basket graft plum".split(),
    "railway": "engine signal track carriage tunnel platform ticket whistle siding freight".split(),
}
CUE = "Notably"  # The first word of the sentences that make up a document's summary.

_SPECIAL = ["<s>", "<pad>", "</s>", "<unk>"]
_BEGIN, _PADDING, _END = range(3)
_SIZES = {"encoder_layers": 1, "decoder_layers": 2, "encoder_attention_heads": 2, "decoder_attention_heads": 2}
_SIZES |= {"encoder_ffn_dim": 32, "decoder_ffn_dim": 32, "max_position_embeddings": 64, "forced_eos_token_id": _END}
_T5_SIZES = {"num_layers": 2, "num_heads": 2, "d_kv": 8, "d_ff": 32}
_FAMILIES: dict[str, dict[str, Any]] = {
    "bart": _SIZES | {"decoder_start_token_id": _END, "dropout": 0.0},
    "pegasus": _SIZES | {"decoder_start_token_id": _PADDING, "dropout": 0.0, "scale_embedding": True},
    "t5": _T5_SIZES | {"decoder_start_token_id": _PADDING, "dropout_rate": 0},
}


def planted_row(generator: random.Random, id: str) -> dict[str, str]:
    """Make a document on one theme. Its summary is its two sentences that start with the cue."""
    words = THEMES[generator.choice(list(THEMES))]
    count = generator.randint(4, 9)
    keys = sorted(generator.sample(range(count), 2))
    sentences = [
        f"{CUE if index in keys else 'The'} {' '.join(generator.sample(words, generator.randint(1, 6)))}."
        for index in range(count)
    ]
    return {"id": id, "document": " ".join(sentences), "summary": "\n".join(sentences[index] for index in keys)}


def write_planted_corpus(folder: Path, train: int = 48, validation: int = 12, test: int = 12, seed: int = 0) -> Path:
    """Write train.jsonl, validation.jsonl and test.jsonl into `folder`, and return it."""
    generator = random.Random(seed)
    folder.mkdir(parents=True, exist_ok=True)
    for split, count in {"train": train, "validation": validation, "test": test}.items():
        rows = (json.dumps(planted_row(generator, f"{split}-{index}")) + "\n" for index in range(count))
        (folder / f"{split}.jsonl").write_text("".join(rows), encoding="utf-8")
    return folder


def write_tiny_backbone(folder: Path, family: str = "bart", **settings: Any) -> Path:
    """Save a `bart`, `pegasus` or `t5` checkpoint, with `settings` in its configuration, and return its folder."""
    import transformers

    words = [*_SPECIAL, ".", *(f"▁{word}" for word in chain([CUE, "The"], *THEMES.values()))]
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(words)}, unk_token="<unk>"))
    tokenizer.add_special_tokens(_SPECIAL)
    stops = pre_tokenizers.Split(".", "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.Metaspace(), stops])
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

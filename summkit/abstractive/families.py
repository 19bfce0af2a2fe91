"""What some families of published encoder-decoders need, and transformers leaves to its caller."""

from collections.abc import Mapping
from typing import Any, Literal

import torch
from torch import Tensor

from summkit.abstractive.pretrained import USUAL_POSITIONS

T5_PREFIX = "summarize: "
T5_KIN = ("t5", "mt5", "umt5", "longt5")
# These count their positions from after the padding token's number.
_LIKE_ROBERTA = ("roberta", "xlm-roberta", "camembert", "longformer")


def positions(settings: Mapping[str, Any], side: Literal["encoder", "decoder"]) -> int | None:
    """How many tokens that side can hold. Relative positions, such as T5's, have no limit."""
    own = settings[side] if isinstance(settings.get(side), Mapping) else settings  # BERT2BERT has a block for each.
    count = own.get(f"max_{side}_position_embeddings") or own.get("max_position_embeddings")
    if count and own.get("model_type") in _LIKE_ROBERTA:
        return count - own.get("pad_token_id", 1) - 1
    if count and side == "encoder" and (sizes := own.get("attention_window")):  # LED pads to a whole window.
        return count - count % (max(sizes) if isinstance(sizes, list) else sizes)
    return count


def source_tokens(settings: Mapping[str, Any]) -> int:
    """How many it was made to read."""
    return positions(settings, "encoder") or settings.get("n_positions") or USUAL_POSITIONS


def name_the_language(network: Any, tokenizer: Any) -> None:
    """mBART writes in the language of a token that it is given. Without a stored one, that is its tokenizer's."""
    language = getattr(tokenizer, "tgt_lang", None) or getattr(tokenizer, "src_lang", None)
    if network.config.model_type != "mbart" or not language:
        return
    config, token = network.generation_config, tokenizer.convert_tokens_to_ids(language)
    if tokenizer("")["input_ids"][0] == tokenizer.eos_token_id:  # The first mBART starts from it.
        if config.decoder_start_token_id in (None, tokenizer.bos_token_id, tokenizer.eos_token_id):
            config.decoder_start_token_id = token
    elif config.forced_bos_token_id in (None, tokenizer.bos_token_id):  # And mBART-50 writes it first.
        config.forced_bos_token_id = token


def inputs_for(network: Any, ids: Tensor) -> dict[str, Tensor]:
    """Those of `generate`, for one source: (1, tokens). The network is readied for its length."""
    config, inputs = network.config, {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
    if config.model_type == "led":
        inputs["global_attention_mask"] = (torch.arange(ids.shape[1], device=ids.device) == 0).long()[None]
    if config.model_type == "bigbird_pegasus" and config.attention_type == "block_sparse":
        # Left to itself, it changes to full attention at the first source with too few blocks, and never back.
        sparse = ids.shape[1] > (5 + 2 * config.num_random_blocks) * config.block_size
        network.get_encoder().set_attention_type("block_sparse" if sparse else "original_full")
    return inputs

"""Fetching a published encoder-decoder, with what its family needs and transformers leaves to the caller."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Literal

import torch

from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import fetch, fetch_config, fetch_weights

FAMILIES = ("bart", "pegasus", "t5")
"""The families whose layers summkit runs itself, so that they have its beam search, topics and int8."""
T5_FAMILIES = ("t5", "mt5", "umt5", "longt5", "switch_transformers")
UNSET_LENGTH = 20
"""transformers' own default limit, which old checkpoints store without meaning it."""

TOKENS = {
    "start": "decoder_start_token_id",
    "end": "eos_token_id",
    "padding": "pad_token_id",
    "forced_first": "forced_bos_token_id",
    "forced_last": "forced_eos_token_id",
}
_SEARCHING = ("num_beams", "length_penalty", "no_repeat_ngram_size", "min_length", "min_new_tokens", "max_new_tokens")


def fetch_settings(name: str) -> dict[str, Any]:
    """Return the checkpoint's configuration, with the settings with which it is meant to summarize."""
    import transformers

    # Older checkpoints keep generation settings in config.json, from which AutoConfig drops them.
    raw = fetch(transformers.PreTrainedConfig.get_config_dict, name)[0]
    if not raw:
        raise SummkitError(f"'{name}' has no config.json, so it is not a transformers checkpoint.")
    own = {}
    with suppress(SummkitError):
        own = fetch(transformers.GenerationConfig.from_pretrained, name).to_diff_dict()
    task = (raw.get("task_specific_params") or {}).get("summarization") or {}
    # A fine-tune inherits `task_specific_params` from its base, so they give way to a search of its own.
    if any(own.get(key) is not None for key in _SEARCHING) or (own.get("max_length") or 0) > UNSET_LENGTH:
        task = {key: value for key, value in task.items() if key == "prefix"}
    return fetch_config(name) | raw | own | task


def fetch_description(name: str) -> dict[str, Any]:
    """Return the network's configuration, its special tokens, and the prefix that tells it to summarize."""
    settings = fetch_settings(name)
    tokens = {role: settings.get(key) for role, key in TOKENS.items()}
    return {"config": fetch_config(name), "tokens": tokens, "prefix": settings.get("prefix") or ""}


def fetch_network(name: str, dtype: str = "float32", **options: Any) -> Any:
    import transformers

    return fetch_weights(transformers.AutoModelForSeq2SeqLM, name, dtype=dtype, **options)


def check_family(family: Any, subject: str) -> None:
    if family not in FAMILIES:
        raise SummkitError(f"{subject} is only for {', '.join(FAMILIES)} checkpoints, and this one is a {family}.")


def positions(settings: Mapping[str, Any], side: Literal["encoder", "decoder"]) -> int | None:
    """Return how many tokens that side can hold. Relative positions, such as T5's, have no limit."""
    own = settings[side] if isinstance(settings.get(side), Mapping) else settings  # BERT2BERT has a block for each.
    count = own.get(f"max_{side}_position_embeddings") or own.get("max_position_embeddings")
    if count and own.get("model_type") in ("roberta", "xlm-roberta", "camembert", "longformer"):
        return count - own.get("pad_token_id", 1) - 1  # These count from after the padding token's number.
    if count and own.get("model_type") == "prophetnet":  # So does this, and its decoder looks one place ahead.
        return count - own.get("pad_token_id", 0) - 2
    if count and side == "encoder" and (sizes := own.get("attention_window")):  # LED pads to a whole window.
        return count - count % (max(sizes) if isinstance(sizes, list) else sizes)
    return count


def check_positions(name: str, settings: Mapping[str, Any], max_source_tokens: int, max_tokens: int) -> None:
    for key, tokens, limit in (
        ("max_source_tokens", max_source_tokens, positions(settings, "encoder")),
        ("max_tokens", max_tokens, positions(settings, "decoder")),
    ):
        if limit and tokens > limit:
            raise SummkitError(f"{key} is {tokens:,}, but {name} has only {limit:,} positions.")


def set_target_language(network: Any, tokenizer: Any) -> None:
    """Give mBART the token of the language to write in. Unless it stores one, that is its tokenizer's."""
    language = getattr(tokenizer, "tgt_lang", None) or getattr(tokenizer, "src_lang", None)
    if network.config.model_type != "mbart" or not language:
        return
    config, token = network.generation_config, tokenizer.convert_tokens_to_ids(language)
    if tokenizer("")["input_ids"][0] == tokenizer.eos_token_id:  # The first mBART starts from it.
        if config.decoder_start_token_id in (None, tokenizer.bos_token_id, tokenizer.eos_token_id):
            config.decoder_start_token_id = token
    elif config.forced_bos_token_id in (None, tokenizer.bos_token_id):  # And mBART-50 writes it first.
        config.forced_bos_token_id = token


def prepare_inputs(network: Any, ids: torch.Tensor, mask: torch.Tensor) -> dict[str, torch.Tensor]:
    """Return the inputs for some sources, (batch, tokens), and ready the network for their length."""
    config, inputs = network.config, {"input_ids": ids, "attention_mask": mask.long()}
    if config.model_type == "led":
        inputs["global_attention_mask"] = (torch.arange(ids.shape[1], device=ids.device) == 0).long().expand_as(ids)
    if config.model_type == "bigbird_pegasus" and config.attention_type == "block_sparse":
        # Left to itself, it changes to full attention at the first source with too few blocks, and never back.
        sparse = ids.shape[1] > (5 + 2 * config.num_random_blocks) * config.block_size
        network.get_encoder().set_attention_type("block_sparse" if sparse else "original_full")
    return inputs

"""Fetching a pre-trained encoder-decoder and its generation settings."""

from contextlib import suppress
from typing import Any

from summkit.runtime.errors import SummkitError
from summkit.runtime.fetching import fetch, fetch_config

FAMILIES = ("bart", "pegasus", "t5")
USUAL_POSITIONS = 512
"""What a network reads if, like T5, it has no limit of its own."""
UNSET_LENGTH = 20
"""transformers' own default limit, which old checkpoints store without meaning it."""

_TOKENS = {
    "start": "decoder_start_token_id",
    "end": "eos_token_id",
    "padding": "pad_token_id",
    "forced_first": "forced_bos_token_id",
    "forced_last": "forced_eos_token_id",
}
_SEARCHING = ("num_beams", "length_penalty", "no_repeat_ngram_size", "min_length", "min_new_tokens", "max_new_tokens")


def fetch_settings(name: str) -> dict[str, Any]:
    """The checkpoint's configuration, with the settings with which it is meant to summarize.

    A fine-tune inherits `task_specific_params` from its base, so they give way to a search of its own.
    """
    import transformers

    # Older checkpoints keep generation settings in config.json, from which AutoConfig drops them.
    raw = fetch(transformers.PreTrainedConfig.get_config_dict, name)[0]
    if not raw:
        raise SummkitError(f"'{name}' has no config.json, so it is not a transformers checkpoint.")
    own = {}
    with suppress(SummkitError):
        own = fetch(transformers.GenerationConfig.from_pretrained, name).to_diff_dict()
    task = (raw.get("task_specific_params") or {}).get("summarization") or {}
    if any(own.get(key) is not None for key in _SEARCHING) or (own.get("max_length") or 0) > UNSET_LENGTH:
        task = {key: value for key, value in task.items() if key == "prefix"}
    return fetch_config(name) | raw | own | task


def fetch_description(name: str) -> dict[str, Any]:
    """The network's configuration, its special tokens, and the prefix with which it was taught to summarize."""
    settings = fetch_settings(name)
    check_family(settings.get("model_type"), name)
    tokens = {role: settings.get(key) for role, key in _TOKENS.items()}
    return {"config": fetch_config(name), "tokens": tokens, "prefix": settings.get("prefix") or ""}


def fetch_network(name: str, dtype: str = "float32") -> Any:
    import transformers

    return fetch(transformers.AutoModelForSeq2SeqLM.from_pretrained, name, dtype=dtype, trust_remote_code=False)


def check_family(family: Any, name: str) -> None:
    if family not in FAMILIES:
        raise SummkitError(f"'{name}' is a model of type {family!r}, and a backbone is one of {', '.join(FAMILIES)}.")

"""Fetching a pre-trained encoder-decoder and its generation settings."""

from contextlib import suppress
from typing import Any

from summkit.errors import SummkitError
from summkit.runtime.fetching import fetch_config, fetching

FAMILIES = ("bart", "pegasus", "t5")
USUAL_POSITIONS = 512
"""What a network reads if, like T5, it has no limit of its own."""

_TOKENS = {
    "start": "decoder_start_token_id",
    "end": "eos_token_id",
    "padding": "pad_token_id",
    "forced_first": "forced_bos_token_id",
    "forced_last": "forced_eos_token_id",
}


def fetch_settings(name: str) -> dict[str, Any]:
    """The checkpoint's configuration, with its generation settings."""
    import transformers

    with fetching(name):
        # Older checkpoints keep generation settings in config.json, from which AutoConfig drops them.
        raw = transformers.PreTrainedConfig.get_config_dict(name)[0]
        if not raw:
            raise SummkitError(f"'{name}' has no config.json, so it is not a transformers checkpoint.")
        settings = fetch_config(name) | raw
        with suppress(OSError):
            settings |= transformers.GenerationConfig.from_pretrained(name).to_diff_dict()
    if not settings.get("is_encoder_decoder"):
        raise SummkitError(f"'{name}' is a model of type {raw.get('model_type')!r}, and not an encoder-decoder.")
    return settings


def summarizing_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """Those that a checkpoint of several tasks, such as T5, has for this one."""
    return (settings.get("task_specific_params") or {}).get("summarization") or {}


def fetch_description(name: str) -> dict[str, Any]:
    """The network's configuration, its special tokens, and the prefix with which it was taught to summarize."""
    settings = fetch_settings(name)
    check_family(settings.get("model_type"), name)
    tokens = {role: settings.get(key) for role, key in _TOKENS.items()}
    return {
        "config": fetch_config(name),
        "tokens": tokens,
        "prefix": summarizing_settings(settings).get("prefix") or "",
    }


def fetch_network(name: str, dtype: str = "float32") -> Any:
    import transformers

    with fetching(name):
        return transformers.AutoModelForSeq2SeqLM.from_pretrained(name, dtype=dtype, trust_remote_code=False)


def check_family(family: Any, name: str) -> None:
    if family not in FAMILIES:
        raise SummkitError(f"'{name}' is a model of type {family!r}, and a backbone is one of {', '.join(FAMILIES)}.")

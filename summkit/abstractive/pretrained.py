"""Fetching a pre-trained checkpoint, from the Hugging Face Hub or a folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from summkit.errors import SummkitError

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

    with _fetching(name):
        # Older checkpoints keep generation settings in config.json, from which AutoConfig drops them.
        raw = transformers.PreTrainedConfig.get_config_dict(name)[0]
        if not raw:
            raise SummkitError(f"'{name}' has no config.json, so it is not a transformers checkpoint.")
        settings = _config(name) | raw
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
    return {"config": _config(name), "tokens": tokens, "prefix": summarizing_settings(settings).get("prefix") or ""}


def _config(name: str) -> dict[str, Any]:
    import transformers

    with _fetching(name):
        return transformers.AutoConfig.from_pretrained(name, trust_remote_code=False).to_dict()


def fetch_tokenizer(name: str) -> dict[str, Any]:
    import transformers

    with _fetching(name):
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
        raise SummkitError(f"'{name}' has no tokenizer. Save one beside the model with save_pretrained.")
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise SummkitError(f"'{name}' has only a slow tokenizer, and summkit needs one with a tokenizer.json.")
    return json.loads(tokenizer.backend_tokenizer.to_str())


def fetch_network(name: str, dtype: str = "float32") -> Any:
    import transformers

    with _fetching(name):
        return transformers.AutoModelForSeq2SeqLM.from_pretrained(name, dtype=dtype, trust_remote_code=False)


def check_family(family: Any, name: str) -> None:
    if family not in FAMILIES:
        raise SummkitError(f"'{name}' is a model of type {family!r}, and a backbone is one of {', '.join(FAMILIES)}.")


@contextmanager
def _fetching(name: str) -> Iterator[None]:
    try:
        yield
    except SummkitError:
        raise
    except Exception as error:  # The library and its HTTP client share no base class.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise SummkitError(
            f"Can't load the checkpoint '{name}': {cause}\nA checkpoint is a name on the Hugging Face Hub, "
            "or a folder. If the checkpoint is already downloaded, set HF_HUB_OFFLINE=1."
        ) from error

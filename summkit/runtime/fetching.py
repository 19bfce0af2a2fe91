"""Fetching the parts of a transformers checkpoint, from the Hugging Face Hub or a folder."""

import json
import logging
import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from summkit.runtime import console
from summkit.runtime.background import in_background
from summkit.runtime.environment import environment
from summkit.runtime.errors import SummkitError

_PATIENCE_SECONDS = 3


def fetch(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """Call one of transformers' loaders, such as `AutoModel.from_pretrained`."""
    logging.getLogger("transformers.generation.configuration_utils").addFilter(_is_for_the_user)
    # Otherwise a checkpoint with only a .bin file is handed to an outside service to convert, and downloaded again.
    no_conversion = "DISABLE_SAFETENSORS_CONVERSION"
    try:
        with environment({no_conversion: os.environ.get(no_conversion, "1")}):
            return load(_reachable(name), **options)
    except Exception as error:  # The library and its HTTP client share no base class.
        raise SummkitError(f"Can't load the checkpoint '{name}': {_explained(error, name)}") from error


def fetch_weights(kind: Any, name: str, **options: Any) -> Any:
    """Load a network of a kind such as `AutoModel`. Its config may name no kernel, which is code to download."""
    kernels = {"attn_implementation": None, "experts_implementation": None}
    return fetch(kind.from_pretrained, name, trust_remote_code=False, **kernels, **options)


def fetch_config(name: str) -> dict[str, Any]:
    import transformers

    return fetch(transformers.AutoConfig.from_pretrained, name, trust_remote_code=False).to_dict()


def restore_config(stored: Mapping[str, Any]) -> Any:
    """Rebuild a config from only its family's own settings. Others, such as a kernel, can name code to download."""
    import transformers

    blank = transformers.AutoConfig.for_model(stored["model_type"])
    known = blank.to_dict().keys() - transformers.PreTrainedConfig().to_dict().keys()
    return type(blank)(**{key: value for key, value in stored.items() if key in known and key[0] != "_"})


def fetch_auto_tokenizer(name: str) -> Any:
    import transformers

    tokenizer = fetch(transformers.AutoTokenizer.from_pretrained, name, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
        raise SummkitError(f"'{name}' has no tokenizer. Save one beside the model with save_pretrained.")
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise SummkitError(f"'{name}' has only a slow tokenizer, and summkit needs one with a tokenizer.json.")
    return tokenizer


def fetch_tokenizer(name: str) -> dict[str, Any]:
    return serialized(fetch_auto_tokenizer(name))


def serialized(tokenizer: Any) -> dict[str, Any]:
    """Return the contents of the tokenizer's tokenizer.json."""
    return json.loads(tokenizer.backend_tokenizer.to_str())


def failure_within(seconds: float, ask: Callable[[], object]) -> BaseException | None:
    """Make a request and return its error, if any. No client's timeout covers a name lookup, and this does."""
    try:
        return in_background(ask).exception(seconds)
    except TimeoutError:
        return TimeoutError(f"no answer in {seconds} seconds")


def first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _is_for_the_user(record: logging.LogRecord) -> bool:
    """Drop the advice to add a setting that bart-large-cnn's config already has, under an old key."""
    return "make sure the generation config includes `forced_bos_token_id" not in record.getMessage()


@cache
def _reachable(name: str) -> str:
    """Return the name or, if the Hub doesn't answer, the folder of a downloaded copy.

    The library would retry each file for a minute, and some of its lookups ignore `local_files_only`.
    """
    import huggingface_hub as hub

    on_the_hub = not (Path(name).exists() or hub.is_offline_mode())
    if not on_the_hub or not isinstance(config := hub.try_to_load_from_cache(name, "config.json"), str):
        return name
    failure = failure_within(_PATIENCE_SECONDS, lambda: hub.get_hf_file_metadata(hub.hf_hub_url(name, "config.json")))
    if not failure:
        return name
    console.note(f"Using the downloaded copy of {name}, since the Hub gave: {first_line(failure)}")
    return str(Path(config).parent)


def _explained(error: BaseException, name: str) -> str:
    from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

    cause: BaseException | None = error
    while cause and not isinstance(cause, RepositoryNotFoundError):
        cause = cause.__cause__
    if isinstance(cause, GatedRepoError):
        return f"it is gated. Accept its terms at https://huggingface.co/{name}, then log in with: hf auth login"
    if cause:
        return "the Hugging Face Hub has none of that name. If it is private, log in with: hf auth login"
    return f"{first_line(error)}\nA checkpoint is a name on the Hugging Face Hub, or a folder."

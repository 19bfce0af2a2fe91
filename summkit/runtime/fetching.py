"""Fetching the parts of a transformers checkpoint, from the Hugging Face Hub or a folder."""

import base64
import json
import logging
import os
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from summkit.runtime import console
from summkit.runtime.background import in_background
from summkit.runtime.environment import environment
from summkit.runtime.errors import SummkitError

_PATIENCE_SECONDS = 3
FAMILIES_WITH_KERNELS = ("mra", "rwkv", "sam3_video", "yoso")
"""On a GPU, transformers fetches a kernel for each of these, whatever their settings say."""
_UNSAFE_SETTING = re.compile("^_|^dtype|implementation|^auto_map$|^custom_|^quantization_config$")


def fetch(load: Callable[..., Any], name: str, **options: Any) -> Any:
    """Call one of transformers' loaders, such as `AutoModel.from_pretrained`."""
    logging.getLogger("transformers.generation.configuration_utils").addFilter(_is_for_the_user)
    # Otherwise a checkpoint with only a .bin file is handed to an outside service to convert, and downloaded again.
    no_conversion = "DISABLE_SAFETENSORS_CONVERSION"
    try:
        with environment({no_conversion: os.environ.get(no_conversion, "1")}):
            return load(_reachable(name), **options)
    except Exception as error:  # The library and its HTTP client share no base class.
        other = f"{first_line(error)}\nA checkpoint is a name on the Hugging Face Hub, or a folder."
        raise SummkitError(f"Can't load the checkpoint '{name}': {refusal_of_hub(error, name) or other}") from error


def fetch_weights(kind: Any, name: str, **options: Any) -> Any:
    """Load a network of a kind such as `AutoModel`. Its config may name no kernel, which is code to download."""
    kernels = {"attn_implementation": None, "experts_implementation": None}
    return fetch(kind.from_pretrained, name, trust_remote_code=False, **kernels, **options)


def fetch_config(name: str) -> dict[str, Any]:
    import transformers

    return fetch(transformers.AutoConfig.from_pretrained, name, trust_remote_code=False).to_dict()


def restore_config(stored: Mapping[str, Any], undeclared: bool = False) -> Any:
    """Rebuild a config from only its family's own settings. Others, such as a kernel, can name code to download.

    With `undeclared`, it also keeps plain values that the config's class doesn't know, as DeBERTa reads some.
    """
    import transformers

    blank = transformers.AutoConfig.for_model(stored["model_type"])
    known = blank.to_dict().keys() - transformers.PreTrainedConfig().to_dict().keys()
    stored = _without_code(stored)
    config = type(blank)(**{key: value for key, value in stored.items() if key in known})
    for key, value in stored.items() if undeclared else ():
        if isinstance(value, int | float | str) and not hasattr(config, key):
            setattr(config, key, value)
    return config


def _without_code(value: Any) -> Any:
    """Clean a config and those inside it, such as an encoder's, which transformers builds with its own defaults."""
    if isinstance(value, list):
        return list(map(_without_code, value))
    if not isinstance(value, Mapping):
        return value
    if (family := value.get("model_type")) in FAMILIES_WITH_KERNELS:
        raise SummkitError(f"A {family} network downloads code and runs it, so no summkit model may have one.")
    return {key: _without_code(item) for key, item in value.items() if not _UNSAFE_SETTING.search(str(key))}


def without_outside_files(stored: Any) -> Any:
    """Take from a tokenizer that is stored as its own files any setting that would have it open another file."""
    if not (isinstance(stored, Mapping) and isinstance(stored.get("files"), Mapping)):
        return stored
    files = {
        Path(name).name: each for name, each in stored["files"].items() if Path(name).name.lower() != "config.json"
    }
    for name in (name for name in files if name.lower() == "tokenizer_config.json"):
        settings = json.loads(base64.b64decode(files[name]))
        paths = [key for key, each in settings.items() if re.search(r"[/\\]", str(each)) and os.path.isfile(str(each))]  # noqa: PTH113
        kept = {key: each for key, each in settings.items() if not (key in paths or key.endswith(("_file", "_files")))}
        files[name] = files[name] if kept == settings else base64.b64encode(json.dumps(kept).encode()).decode()
    return {"files": files}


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


def failure_of_hub(name: str, file: str, revision: str | None = None) -> BaseException | None:
    """Ask the Hub briefly for a file of which there is a copy here, and return the error, if any."""
    import huggingface_hub as hub

    url = hub.hf_hub_url(name, file, revision=revision)
    return failure_within(_PATIENCE_SECONDS, lambda: hub.get_hf_file_metadata(url))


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
    if not (failure := failure_of_hub(name, "config.json")):
        return name
    console.note(f"Using the downloaded copy of {name}, since the Hub gave: {first_line(failure)}")
    return str(Path(config).parent)


def refusal_of_hub(error: BaseException, name: str) -> str:
    """Explain an error that comes from a gated, private or missing repository. Any other gives an empty string."""
    from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError

    cause: BaseException | None = error
    while cause and not isinstance(cause, RepositoryNotFoundError):
        cause = cause.__cause__
    if isinstance(cause, GatedRepoError):
        return f"it is gated. Accept its terms at https://huggingface.co/{name}, then log in with: hf auth login"
    if cause:
        return "the Hugging Face Hub has none of that name. If it is private, log in with: hf auth login"
    return ""

"""Fetching the parts of a transformers checkpoint, from the Hugging Face Hub or a folder."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from summkit.errors import SummkitError


def fetch_config(name: str) -> dict[str, Any]:
    import transformers

    with fetching(name):
        return transformers.AutoConfig.from_pretrained(name, trust_remote_code=False).to_dict()


def restore_config(stored: Mapping[str, Any]) -> Any:
    """From only the family's own settings. Others, such as the attention kernel, can name code to download."""
    import transformers

    blank = transformers.AutoConfig.for_model(stored["model_type"])
    known = blank.to_dict().keys() - transformers.PreTrainedConfig().to_dict().keys()
    return type(blank)(**{key: value for key, value in stored.items() if key in known and key[0] != "_"})


def fetch_tokenizer(name: str) -> dict[str, Any]:
    import transformers

    with fetching(name):
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
        raise SummkitError(f"'{name}' has no tokenizer. Save one beside the model with save_pretrained.")
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise SummkitError(f"'{name}' has only a slow tokenizer, and summkit needs one with a tokenizer.json.")
    return json.loads(tokenizer.backend_tokenizer.to_str())


@contextmanager
def fetching(name: str) -> Iterator[None]:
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

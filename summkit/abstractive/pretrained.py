"""Fetching a pre-trained checkpoint, from the Hugging Face Hub or a folder."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator
from torch import Tensor

from summkit.errors import SummkitError

FAMILIES = ("bart", "pegasus", "t5")

_TOKENS = {
    "start": "decoder_start_token_id",
    "end": "eos_token_id",
    "padding": "pad_token_id",
    "forced_first": "forced_bos_token_id",
    "forced_last": "forced_eos_token_id",
}


def _anchored(name: str) -> str:
    """A folder's path becomes absolute, so that it means the same in every worker."""
    path = Path(name).expanduser()
    return str(path.absolute()) if path.is_dir() else name


CheckpointName = Annotated[str, AfterValidator(_anchored)]


def fetch_description(name: str) -> dict[str, Any]:
    """The network's configuration, its special tokens, and the prefix with which it was taught to summarize."""
    import transformers

    with _fetching(name):
        raw = transformers.PreTrainedConfig.get_config_dict(name)[0]
        if not raw:
            raise SummkitError(f"'{name}' has no config.json, so it is not a transformers checkpoint.")
        check_family(raw.get("model_type"), name)
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False).to_dict()
        generation = {}
        with suppress(OSError):  # Older checkpoints keep these settings in config.json.
            generation = transformers.GenerationConfig.from_pretrained(name).to_diff_dict()
    settings = config | raw | generation
    prefix = ((raw.get("task_specific_params") or {}).get("summarization") or {}).get("prefix") or ""
    return {"config": config, "tokens": {role: settings.get(key) for role, key in _TOKENS.items()}, "prefix": prefix}


def fetch_tokenizer(name: str) -> dict[str, Any]:
    import transformers

    with _fetching(name):
        tokenizer: Any = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
        raise SummkitError(f"'{name}' has no tokenizer. Save one beside the model with save_pretrained.")
    return json.loads(tokenizer.backend_tokenizer.to_str())


def fetch_weights(name: str) -> dict[str, Tensor]:
    import transformers

    with _fetching(name):
        model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, dtype="float32", trust_remote_code=False)
    return model.state_dict()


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
            f"Can't load the checkpoint '{name}': {cause}\nmodel.backbone takes a name on the Hugging Face Hub, "
            "or a folder. If the checkpoint is already downloaded, set HF_HUB_OFFLINE=1."
        ) from error

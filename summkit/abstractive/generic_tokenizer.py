"""The tokenizer of a backbone of any family: its language token, and the tokenizers that have no tokenizer.json."""

import base64
import hashlib
import json
import tempfile
import threading
import warnings
from bisect import bisect_right
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from summkit.abstractive.subwords import Subwords
from summkit.runtime.errors import SummkitError, setting
from summkit.runtime.fetching import fetch, serialized

_switching = threading.Lock()  # A tokenizer changes its own state to read a target.


def load_tokenizer(name: str, language_code: str | None) -> Any:
    """Return the checkpoint's tokenizer. A multilingual one reads and writes the language with that code."""
    tokenizer = _auto_tokenizer(name)
    if len(tokenizer) <= len(tokenizer.added_tokens_decoder) + 1:
        raise SummkitError(f"'{name}' has no tokenizer. Save one beside the model with save_pretrained.")
    codes = _language_codes(tokenizer)
    if codes and language_code not in codes:
        raise SummkitError(
            f"'{name}' must be told the language of your documents and summaries. "
            f"Add {setting('model.language_code', 'CODE')}, with one of: {', '.join(codes)}."
        )
    if language_code and not codes:
        raise SummkitError(f"'{name}' has no language tokens, so take model.language_code out.")
    if codes and hasattr(tokenizer, "src_lang"):
        return _auto_tokenizer(name, src_lang=language_code, tgt_lang=language_code)
    return tokenizer


def _auto_tokenizer(name: str, **options: Any) -> Any:
    import transformers

    warnings.filterwarnings("ignore", "Recommended: pip install sacremoses")  # Marian tokenizes alike without it.
    return fetch(transformers.AutoTokenizer.from_pretrained, name, trust_remote_code=False, **options)


def _language_codes(tokenizer: Any) -> list[str]:
    if not hasattr(tokenizer, "set_src_lang_special_tokens"):
        return sorted(getattr(tokenizer, "supported_language_codes", ()))  # Marian's, such as >>fra<<.
    added = tokenizer.get_added_vocab().keys() - set(tokenizer.special_tokens_map.values())
    return sorted(getattr(tokenizer, "lang_code_to_id", None) or added)


def stored_tokenizer(name: str, language_code: str | None) -> dict[str, Any]:
    """Return the contents of the checkpoint's tokenizer.json or, if it can have none, its tokenizer's own files."""
    tokenizer = load_tokenizer(name, language_code)
    if hasattr(tokenizer, "backend_tokenizer"):
        return serialized(tokenizer)
    with tempfile.TemporaryDirectory() as folder:
        tokenizer.save_pretrained(folder)
        paths = sorted(filter(Path.is_file, Path(folder).iterdir()))
        return {"files": {path.name: base64.b64encode(path.read_bytes()).decode() for path in paths}}


def build_subwords(stored: Mapping[str, Any], end: int | None, prefix: str, source: int, target: int) -> Subwords:
    """Return the featurizer for a stored tokenizer, with these limits on the tokens of a source and a target."""
    return (SlowSubwords if "files" in stored else Subwords)(stored, prefix, source, target, end)


class SlowSubwords(Subwords):
    """`Subwords` through a tokenizer that is written in Python, as those of Marian, M2M100 and ProphetNet are."""

    def _load(self, tokenizer: Mapping[str, Any]) -> None:
        self.files = tokenizer["files"]
        self.digest = hashlib.sha256(json.dumps(self.files).encode()).hexdigest()
        self.unknown_id = self.slow.unk_token_id

    @cached_property
    def slow(self) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            for name, content in self.files.items():
                Path(folder, Path(name).name).write_bytes(base64.b64decode(content))
            return _auto_tokenizer(folder)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "slow"}  # Its pickle names deleted files.

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def _ids(self, side: str, text: str, **options: Any) -> list[int]:
        given = {"text" if side == "source" else "text_target": text}
        with _switching:
            return self.slow(**given, **options, split_special_tokens=True, verbose=False)["input_ids"]

    def _count(self, text: str) -> int:
        return len(self._ids("source", text, add_special_tokens=False))

    def _cut(self, side: str, text: str, limit: int) -> tuple[list[int], int | None]:
        if len(ids := self._ids(side, text)) <= limit:
            return ids, None
        fitting = bisect_right(range(len(text)), limit, key=lambda size: len(self._ids(side, text[:size])))
        return self._ids(side, text, truncation=True, max_length=limit), fitting - 1

    def _texts(self, sequences: list[list[int]]) -> list[str]:
        special = {*self.slow.all_special_ids, *getattr(self.slow, "lang_code_to_id", {}).values()}
        return [self.slow.decode([id for id in ids if id not in special]) for ids in sequences]

    def _vocabulary_size(self) -> int:
        return len(self.slow)

"""Choosing and fetching the models that match a focus by its meaning."""

import os
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from summkit.runtime import console
from summkit.runtime.errors import SummkitError, is_client
from summkit.runtime.fetching import failure_within, first_line
from summkit.runtime.packages import is_installed, require_packages
from summkit.summarizer.focus.network import Network
from summkit.summarizer.focus.reader import Reader

T = TypeVar("T")

VARIABLES = EMBEDDER, RERANKER, READER = "SUMMKIT_EMBEDDER", "SUMMKIT_RERANKER", "SUMMKIT_READER"
_ENGLISH = {
    EMBEDDER: "sentence-transformers/all-MiniLM-L6-v2",
    RERANKER: "cross-encoder/ms-marco-MiniLM-L6-v2",
    READER: "google/flan-t5-base",
}
_ELSEWHERE = {EMBEDDER: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"}
_WITHOUT = {
    EMBEDDER: "The focus was matched by its words alone",
    RERANKER: "The best sentences were not ranked again",
    READER: "The sentences were not checked for an answer",
}
_PACKAGES = ("onnxruntime", "onnx", "tokenizers", "safetensors", "huggingface_hub")
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_PATIENCE_SECONDS = 10
_RETRY_SECONDS = 600

_lock = threading.Lock()
_loaded: dict[tuple[str, str], Any] = {}
_failed: dict[tuple[str, str], tuple[float, str]] = {}


class Models:
    """The models for one document and focus. Each is loaded when first needed, and is None if it can't be had."""

    def __init__(self, is_english: bool) -> None:
        self.is_english = is_english
        self.warnings: list[str] = []

    def embedder(self) -> Network | None:
        return self._get(EMBEDDER, Network)

    def reranker(self) -> Network | None:
        return self._get(RERANKER, lambda folder: Network(folder, judges=True))

    def reader(self) -> Reader | None:
        return self._get(READER, Reader)

    def _get(self, variable: str, load: Callable[[Path], T]) -> T | None:
        """Return the model that the variable names, or else the default one, whose failure is only a warning."""
        chosen = os.environ.get(variable)
        name = chosen or (_ENGLISH if self.is_english else _ELSEWHERE).get(variable, "none")
        if name == "none" or not (chosen or is_available()):
            return None
        require_packages(*_PACKAGES, subject=variable)
        with _lock:
            retry, cause = _failed.get(key := (variable, name), (0.0, ""))
            if key not in _loaded and time.monotonic() >= retry:
                try:
                    _loaded[key] = load(_folder(name, variable))
                except Exception as error:  # The libraries and their HTTP client share no base class.
                    _failed[key] = time.monotonic() + _RETRY_SECONDS, (cause := first_line(error).rstrip("."))
                    if is_client():
                        console.note(f"Can't load {name}: {cause}.")
        if key not in _loaded:
            failure = "its model can't be loaded" if is_client() else f"{name} can't be loaded: {cause}"
            if chosen:
                raise SummkitError(f"{variable} is set, but {failure}.")
            self.warnings.append(f"{_WITHOUT[variable]}, since {failure}.")
        return _loaded.get(key)


def choices() -> list[Any]:
    """Return all that decides which models are used."""
    return [is_available(), *map(os.environ.get, VARIABLES)]


def is_available() -> bool:
    return all(map(is_installed, _PACKAGES))


def _folder(name: str, variable: str) -> Path:
    """Return a model's folder. The Hub is asked only for a model that isn't downloaded, and it must answer soon."""
    if (folder := Path(name).expanduser()).is_dir():
        return folder
    import huggingface_hub as hub

    cached = [hub.try_to_load_from_cache(name, file) for file in _FILES]
    if all(isinstance(each, str) for each in cached):
        return Path(cached[0]).parent
    if hub.is_offline_mode():
        raise SummkitError("it is not downloaded, and HF_HUB_OFFLINE is set")
    sizes: list[int] = []
    url = hub.hf_hub_url(name, _FILES[-1])
    if failure := failure_within(_PATIENCE_SECONDS, lambda: sizes.append(hub.get_hf_file_metadata(url).size or 0)):
        raise SummkitError(f"the Hugging Face Hub gave: {first_line(failure)}")
    console.note(f"Downloading {name} ({console.size(sizes[0])}), once. To do without it, set {variable}=none.")
    paths = [hub.hf_hub_download(name, file) for file in _FILES]
    return Path(paths[0]).parent

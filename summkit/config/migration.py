"""The one step through which every stored config passes: those of runs, trials, archives and score files."""

import copy
from collections.abc import Mapping
from typing import Any, NamedTuple

FORMAT_VERSION = 3
"""Of the files that hold a resolved config. A release that adds to `ADDED` raises it."""


class Added(NamedTuple):
    """An option whose default is not, or will not stay, what summkit did before it had the option."""

    block: str
    """Empty for an experiment's top level."""
    types: tuple[str, ...]
    option: str
    before: Any


# An option whose default keeps the old behaviour needs no entry.
ADDED = [
    Added("model", ("abstractive", "hybrid", "rewriter"), "readable", False),
    Added("model", ("extractive", "extract_rewrite"), "readable", False),
    Added("model", ("extractive", "extract_rewrite"), "learn_focus", False),
    Added("", (), "language", None),
]

# Settings that a bundled experiment has changed, each with its old value and its new one.
REVISED = [
    ("model.word2vec.max_tokens", 15_000_000, 5_000_000),
    ("stages.supervised.validate_every", None, 0.25),
    ("rouge_tokenizer", "english", "auto"),
]


def without_retired(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Replace the two options that format 2 had for the versions of rules. Experiment files may name them too."""
    config = copy.deepcopy(dict(stored))
    if isinstance(model := config.get("model"), dict):
        if "method_version" in model:
            model["readable"] = model.pop("method_version") != 1
        if isinstance(splitter := model.get("splitter"), dict) and splitter.get("type", "rules") in ("rules", "spacy"):
            splitter.pop("version", None)
    return config


def migrated(stored: Mapping[str, Any]) -> dict[str, Any]:
    """A stored config names every option of its day, so one that it lacks was added later."""
    config = without_retired(stored)
    for added in ADDED:
        if block := _block(config, added):
            block.setdefault(added.option, added.before)
    return config


def kept_settings(begun: Mapping[str, Any], config: Mapping[str, Any]) -> dict[str, Any]:
    """The overrides with which `config` goes on as the migrated config `begun` did, whatever today's defaults are."""
    overrides = {}
    for added in ADDED:
        old, new = _block(begun, added), _block(config, added)
        if old and new and old[added.option] != new[added.option]:
            overrides[f"{added.block}.{added.option}".lstrip(".")] = old[added.option]
    for key, before, now in REVISED:
        if (_value(begun, key), _value(config, key)) == (before, now):
            overrides[key] = before
    return overrides


def _block(config: Any, added: Added) -> dict[str, Any] | None:
    if not added.block:
        return config if "stages" in config else None
    block = _value(config, added.block)
    return block if isinstance(block, dict) and block.get("type") in added.types else None


def _value(config: Any, dotted: str) -> Any:
    for key in dotted.split("."):
        config = config.get(key) if isinstance(config, Mapping) else None
    return config

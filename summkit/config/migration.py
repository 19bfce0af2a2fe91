"""Bringing what earlier formats stored up to date: the configs of runs, trials, archives and score files."""

import copy
from collections.abc import Iterable, Mapping
from typing import Any

from summkit.config.overrides import flatten
from summkit.runtime.files import digest

FORMAT_VERSION = 3
"""The version of the files that hold a resolved config. It rises when `migrated` changes, or a default does."""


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
    """Return a stored config in today's format. An option that it lacks gets the value that does what was done then."""
    config = without_retired(stored)
    if "stages" in config:
        config.setdefault("language", None)
        config.setdefault("fall_back", False)
    if isinstance(model := config.get("model"), dict):
        if model.get("type") in ("extractive", "extract_rewrite", "abstractive", "hybrid", "rewriter"):
            model.setdefault("readable", False)
            model.setdefault("learn_focus", False)
        if isinstance(reranker := model.get("reranker"), dict) and reranker.get("type") == "expected_rouge":
            reranker.setdefault("prior", False)
    return config


def first_format(stored: Mapping[str, Any]) -> int:
    """Return the format in which the work of a run.json or a score file began. Resuming rewrites a run in today's."""
    return stored.get("first_format", stored["format_version"])


def is_trained_on(run: Mapping[str, Any], config: Mapping[str, Any], rows: str, source: str) -> bool:
    """Tell, from a run's run.json and config.json as they are stored, whether its data has these digests."""
    if run["format_version"] > 1:
        return run["rows"] == rows
    # Format 1 kept only the name of its cache entry: that cache's version, the source, and the splitter.
    return run["corpus"] == digest(1, source, config["model"]["splitter"])


def original_settings(stored: Mapping[str, Any], config: Mapping[str, Any], free: Iterable[str] = ()) -> dict[str, Any]:
    """Return the overrides that give the options of `config` the values that they have in `stored`.

    Work that began in an earlier format goes on with these, since defaults and bundled experiments may have changed.
    The keys in `free`, and all that is below them, are left as they are.
    """
    before, blocks = dict(flatten(stored)), tuple(f"{key}." for key in (*free, "trackers"))
    changed = (key for key, value in flatten(config) if before.get(key, value) != value)
    return {key: before[key] for key in sorted(changed) if not f"{key}.".startswith(blocks)}

"""Train, study and use text summarizers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from summkit.runtime.errors import ConfigError, SummkitError
from summkit.runtime.version import __version__

if TYPE_CHECKING:
    from summkit.api.inspecting import describe_topics, report
    from summkit.api.ratings.results import Preferences
    from summkit.api.results import Comparison, Estimate, Evaluation
    from summkit.api.scoring import compare, evaluate, score
    from summkit.api.summarizing import summarize
    from summkit.api.training import cache, components, init, prepare, study, train, tune
    from summkit.api.using import load, read
    from summkit.server.rating import rate
    from summkit.summarizer import Options
    from summkit.text import Document

__all__ = [
    "Comparison",
    "ConfigError",
    "Document",
    "Estimate",
    "Evaluation",
    "Options",
    "Preferences",
    "SummkitError",
    "__version__",
    "cache",
    "compare",
    "components",
    "describe_topics",
    "evaluate",
    "init",
    "load",
    "prepare",
    "rate",
    "read",
    "report",
    "score",
    "study",
    "summarize",
    "train",
    "tune",
]

# A module is imported when one of its names is first used, so that `import summkit` and `summkit --help` are quick.
_MODULES = {
    "api.inspecting": ["describe_topics", "report"],
    "api.ratings.results": ["Preferences"],
    "api.results": ["Comparison", "Estimate", "Evaluation"],
    "api.scoring": ["compare", "evaluate", "score"],
    "api.summarizing": ["summarize"],
    "api.training": ["cache", "components", "init", "prepare", "study", "train", "tune"],
    "api.using": ["load", "read"],
    "server.rating": ["rate"],
    "summarizer": ["Options"],
    "text": ["Document"],
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"summkit.{module}"), name)
    raise AttributeError(f"module 'summkit' has no attribute '{name}'")


def __dir__() -> list[str]:
    return __all__

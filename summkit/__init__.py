"""Train, study and use text summarizers."""

from summkit.api.results import Comparison, Estimate, Evaluation
from summkit.api.scoring import compare, evaluate, score
from summkit.api.training import cache, study, train, tune
from summkit.api.using import load, read
from summkit.runtime.errors import ConfigError, SummkitError
from summkit.runtime.version import __version__

__all__ = [
    "Comparison",
    "ConfigError",
    "Estimate",
    "Evaluation",
    "SummkitError",
    "__version__",
    "cache",
    "compare",
    "evaluate",
    "load",
    "read",
    "score",
    "study",
    "train",
    "tune",
]

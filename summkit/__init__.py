"""Train, study and use text summarizers."""

from summkit.api import load, train, tune
from summkit.errors import ConfigError, SummkitError
from summkit.version import __version__

__all__ = ["ConfigError", "SummkitError", "__version__", "load", "train", "tune"]

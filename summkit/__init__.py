"""Train, study and use text summarizers."""

from summkit.api import load, train
from summkit.errors import ConfigError, SummkitError
from summkit.version import __version__

__all__ = ["ConfigError", "SummkitError", "__version__", "load", "train"]

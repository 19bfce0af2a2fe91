"""The Python interface. Each function imports what it needs when it is called."""

from summkit.api.training import train, tune
from summkit.api.using import load

__all__ = ["load", "train", "tune"]  # The first release had them here.

"""Ways to mix a document's topics into hidden states."""

from summkit.fusion.base import Fusion, FusionSizes
from summkit.topics import Topics

__all__ = ["Fusion", "FusionSizes", "Topics"]

"""Ways to mix a document's topics into hidden states."""

from summkit.fusion.base import Fused, Fusion, FusionSizes
from summkit.topics import Topics

__all__ = ["Fused", "Fusion", "FusionSizes", "Topics"]

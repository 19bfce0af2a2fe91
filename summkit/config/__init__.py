"""Registries, and building components from configuration."""

from summkit.config.options import Count, Fraction, NonNegative, Positive
from summkit.config.registry import Component, Configurable
from summkit.config.spec import Spec

__all__ = ["Component", "Configurable", "Count", "Fraction", "NonNegative", "Positive", "Spec"]

"""The checks that summkit's own components pass, for the authors of plugins."""

from summkit.runtime.plugins import load_plugins
from summkit.testing.harness import check_component, check_model, tiny_experiment
from summkit.testing.planted import write_planted_corpus, write_tiny_backbone

__all__ = [
    "check_component",
    "check_model",
    "load_plugins",
    "tiny_experiment",
    "write_planted_corpus",
    "write_tiny_backbone",
]

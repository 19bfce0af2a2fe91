"""Stages of training."""

from summkit.training.stages.base import Stage, Step

__all__ = ["Stage", "Step"]

"""Trackers, which show a run's configuration, curves and final scores in another tool."""

from summkit.training.trackers.base import TrackedRun, Tracker

__all__ = ["TrackedRun", "Tracker"]

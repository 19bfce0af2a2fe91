"""Measures of summaries."""

from summkit.metrics.base import Case, Metric

__all__ = ["Case", "Metric"]

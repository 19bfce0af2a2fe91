"""Confidence intervals for means over documents."""

import numpy as np

RESAMPLES = 1000
CONFIDENCE = 0.95
SEED = 0


def mean_intervals(scores: np.ndarray) -> np.ndarray:
    """Seeded percentile-bootstrap intervals: (documents, measures) to (measures, 2)."""
    generator = np.random.default_rng(SEED)
    count = len(scores)
    draws = (np.bincount(generator.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    means = [times @ scores / count for times in draws]
    tail = (1 - CONFIDENCE) / 2
    return np.quantile(means, [tail, 1 - tail], axis=0).T

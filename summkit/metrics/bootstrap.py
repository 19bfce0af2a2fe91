"""Confidence intervals for means over documents, and for differences between systems."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

RESAMPLES = 1000
PAIRED_RESAMPLES = 5000
CONFIDENCE = 0.95


def mean_intervals(scores: np.ndarray) -> np.ndarray:
    """Return seeded percentile-bootstrap intervals, (measures, 2), for scores of shape (documents, measures)."""
    tail = (1 - CONFIDENCE) / 2
    return np.quantile(_resampled_means(scores, RESAMPLES), [tail, 1 - tail], axis=0).T


class BootstrapResult(NamedTuple):
    """For each measure: the mean, half of its interval, and the two-sided p-value of a true mean of zero."""

    mean: np.ndarray
    margin: np.ndarray
    p: np.ndarray


def estimate(
    system: np.ndarray, baseline: np.ndarray | None = None, resamples: int = PAIRED_RESAMPLES
) -> BootstrapResult:
    """Estimate a system's mean, less the baseline's on the same documents. Both are (seeds, documents, measures).

    The documents are resampled. A few seeds are too few to resample: that would call equal systems different
    far too often. So the draws are widened by the variance between seeds, and given the tails of Welch's t.
    """
    values = system.mean(0) - (0 if baseline is None else baseline.mean(0))
    mean = values.mean(0)
    errors = _resampled_means(values, resamples) - mean
    if seeded := [each for each in (system, baseline) if each is not None and len(each) > 1]:
        errors = _with_seeds(errors, values.var(0) / len(values), seeded)
    p = (1 + (np.abs(errors) >= np.abs(mean) - 1e-12).sum(0)) / (1 + resamples)
    return BootstrapResult(mean, np.quantile(np.abs(errors), CONFIDENCE, axis=0), p)


def _resampled_means(scores: np.ndarray, resamples: int) -> np.ndarray:
    generator, count = np.random.default_rng(0), len(scores)
    means, at_once = [], max(200_000 // count, 1)
    for start in range(0, resamples, at_once):
        draws = generator.integers(count, size=(min(at_once, resamples - start), count))
        times = np.bincount((draws + count * np.arange(len(draws))[:, None]).ravel(), minlength=draws.size)
        means.append(times.reshape(draws.shape) @ scores / count)
    return np.concatenate(means)


def _with_seeds(errors: np.ndarray, of_documents: np.ndarray, systems: Sequence[np.ndarray]) -> np.ndarray:
    between = [each.mean(1).var(0, ddof=1) / len(each) for each in systems]
    # Part of that is the runs' noise on single documents, which resampling has already counted.
    counted = [(each - each.mean(1, keepdims=True)).var(0, ddof=1).mean(0) / each[..., 0].size for each in systems]
    of_seeds = np.maximum(np.sum(between, 0) - np.sum(counted, 0), 0)
    doubt = np.sum([part**2 / (len(each) - 1) for part, each in zip(between, systems, strict=True)], 0)
    freedom = np.maximum((of_documents + of_seeds) ** 2 / np.maximum(doubt, 1e-30), 1).clip(max=1e6)
    return np.column_stack(list(map(_widened, errors.T, of_seeds, freedom)))


def _widened(errors: np.ndarray, variance: float, freedom: float) -> np.ndarray:
    generator = np.random.default_rng(1)  # Anew for each measure, so that no p-value depends on which others are shown.
    widened = errors + np.sqrt(variance) * generator.standard_normal(len(errors))
    return widened / np.sqrt(generator.chisquare(freedom, len(errors)) / freedom)

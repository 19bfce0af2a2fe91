"""The questions that raters answer about two summaries, and the statistics of their answers.

Votes are counts of shape (documents, 3): for one system, for a tie, and for the other system.
"""

import numpy as np

from summkit.metrics.bootstrap import CONFIDENCE

TIE = "tie"
TOO_LONG, CUT_SHORT, UNUSABLE = "too long", "cut short", "unusable"  # Why a judge gave no answer.
QUESTIONS = {
    "informativeness": "Which summary gives more of the document's important information?",
    "fluency": "Which summary is more grammatical and easier to read?",
    "faithfulness": "Which summary keeps better to the facts of the document?",
}


def win_rate(votes: np.ndarray) -> tuple[float, float, float]:
    """Return the first system's share of wins, with a tie as half of one, and the ends of its interval.

    A document counts once, by the mean of its votes, since its raters are not independent. The interval is Agresti and
    Coull's, which adds about two wins and two losses. A bootstrap's would have no width if every document were won.
    """
    from scipy.special import ndtri

    scores, z = _shares(votes) @ [1, 0.5, 0], ndtri((1 + CONFIDENCE) / 2)
    count = len(scores) + z**2
    centre, square = ((each.sum() + z**2 / 2) / count for each in (scores, scores**2))
    margin = z * np.sqrt((square - centre**2) / count)
    return float(scores.mean()), float(max(centre - margin, 0)), float(min(centre + margin, 1))


def fleiss(votes: np.ndarray) -> tuple[float, float | None]:
    """Return how often two raters of a document agree, and Fleiss' kappa. Each document needs two votes or more."""
    raters = votes.sum(1)
    agreeing = (votes * (votes - 1)).sum(1) / (raters * (raters - 1))
    return _with_kappa(agreeing.mean(), (_shares(votes).mean(0) ** 2).sum())


def cohen(votes: np.ndarray, others: np.ndarray) -> tuple[float, float | None]:
    """Return how often a rater of one group agrees with one of the other, and Cohen's kappa."""
    ours, theirs = _shares(votes), _shares(others)
    return _with_kappa((ours * theirs).sum(1).mean(), ours.mean(0) @ theirs.mean(0))


def _shares(votes: np.ndarray) -> np.ndarray:
    return votes / votes.sum(1, keepdims=True)


def _with_kappa(observed: float, by_chance: float) -> tuple[float, float | None]:
    """There is no kappa if every vote is the same."""
    return float(observed), float((observed - by_chance) / (1 - by_chance)) if by_chance < 1 else None

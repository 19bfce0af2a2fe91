"""Choosing among the default method, the light model and a network, by their scores on documents that none saw."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from summkit.metrics import bootstrap

FEWEST_DOCUMENTS = 10
"""With fewer, the light model is not fitted, and no lead is clear."""


@dataclass(frozen=True)
class Choice:
    """Holds each contender's ROUGE-1 on the same documents.

    Attributes:
        scores: By "default" and, if they were trained, "light" and "network".
        folds: How many folds of the training split gave documents, besides the validation split.
        limit: The word limit at which the default method did best.
        words: That limit, or None if the default method did better with none.
    """

    scores: dict[str, np.ndarray]
    folds: int
    limit: int
    words: int | None

    @cached_property
    def kept(self) -> str:
        """The best on average. A network varies more, so its lead over the default method must also be clear."""
        best = max(self.scores, key=self._mean)
        if best == "network" and not self._is_clear(best):
            return max((name for name in self.scores if name != best), key=self._mean)
        return best

    def report(self) -> dict[str, Any]:
        kept = self.kept
        leads = {name: self._lead(kept, name) for name in self.scores if name != kept}
        evidence = {"documents": len(self.scores[kept]), "folds": self.folds}
        return {"kept": kept, "words": self.words, "rouge1": self._mean(kept), "leads": leads} | evidence

    def _is_clear(self, name: str) -> bool:
        lead = self._lead(name, "default")
        return lead["mean"] > lead["margin"] and len(self.scores[name]) >= FEWEST_DOCUMENTS

    def _lead(self, ours: str, theirs: str) -> dict[str, float]:
        lead = bootstrap.estimate(self.scores[ours][None, :, None], self.scores[theirs][None, :, None])
        return {"mean": float(lead.mean[0]), "margin": float(lead.margin[0])}

    def _mean(self, name: str) -> float:
        return float(self.scores[name].mean())

"""LexRank (Erkan and Radev 2004)."""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from summkit.summarizer import Length, Summarizer
from summkit.summarizer.method import Method
from summkit.summarizer.ranking import Ranking
from summkit.text import Document
from summkit.text.term_counts import TermCounts

_ROUNDS = 200
_TOLERANCE = 1e-8


@Summarizer.register("lexrank")
class LexRank(Method):
    """Continuous LexRank: PageRank over the cosines between the sentences' tf-idf vectors."""

    honours = frozenset({"focus", "sources"})

    def __init__(self, *, damping: Annotated[float, Field(gt=0, lt=1)] = 0.85, **common: Any) -> None:
        super().__init__(**common)
        self.damping = damping

    def rank(self, documents: Sequence[Document], length: Length) -> list[Ranking]:
        # Rounded, so that equal sentences tie and the earlier one wins.
        scores = (self._scores(TermCounts.of(document)).round(12) for document in documents)
        return [Ranking(np.argsort(-each, kind="stable").tolist(), each.tolist()) for each in scores]

    def _scores(self, table: TermCounts) -> np.ndarray:
        size = len(table.lengths)
        rarity = np.log((1 + size) / table.by_term(np.ones(len(table.terms)))) * table.is_content
        values = table.counts * rarity[table.terms]
        values /= np.sqrt(table.by_sentence(values**2) + 1e-30)[table.sentences]

        def similar(weights: np.ndarray) -> np.ndarray:
            """X Xᵀ weights. The sentences' square table is never built, so time and memory stay linear."""
            return table.by_sentence(values * table.by_term(values * weights[table.sentences])[table.terms])

        degrees, scores = similar(np.ones(size)) + 1e-30, np.full(size, 1 / size)
        for _ in range(_ROUNDS):
            passed = self.damping * similar(scores / degrees)
            # What is not passed along an edge, also by a sentence that has none, is shared by all.
            scores, previous = passed + (1 - passed.sum()) / size, scores
            if np.abs(scores - previous).sum() < _TOLERANCE:
                break
        return scores / scores.max()

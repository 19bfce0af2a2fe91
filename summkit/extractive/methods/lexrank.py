"""LexRank (Erkan and Radev 2004)."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from summkit.summarizer import Ranker
from summkit.summarizer.model import Traits
from summkit.text import Candidates


@Ranker.register("lexrank")
class LexRank(Ranker):
    """Continuous LexRank: PageRank over the cosines between the sentences' tf-idf vectors."""

    traits = Traits(ranks=True, readable=True, reads_all_sources=True, reads_wordless=True)

    def __init__(self, *, damping: Annotated[float, Field(gt=0, lt=1)] = 0.85, **common: Any) -> None:
        super().__init__(**common)
        self.damping = damping

    def score(self, candidates: Candidates) -> list[float]:
        table = candidates.term_counts
        size = len(table.lengths)
        rarity = np.log((1 + size) / table.by_term(np.ones(len(table.terms)))) * table.is_content
        values = table.counts * rarity[table.terms]
        values /= np.sqrt(table.by_sentence(values**2) + 1e-30)[table.sentences]

        def similar(weights: np.ndarray) -> np.ndarray:
            """Return X Xᵀ weights. The sentences' square table is never built, so the cost stays linear."""
            return table.by_sentence(values * table.by_term(values * weights[table.sentences])[table.terms])

        degrees, scores = similar(np.ones(size)) + 1e-30, np.full(size, 1 / size)
        for _ in range(200):
            passed = self.damping * similar(scores / degrees)
            # What is not passed along an edge, also by a sentence that has none, is shared by all.
            scores, previous = passed + (1 - passed.sum()) / size, scores
            if np.abs(scores - previous).sum() < 1e-8:
                break
        return (scores / scores.max()).round(12).tolist()  # Rounded, so that equal sentences tie.

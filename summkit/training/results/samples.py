"""What a report shows beside the scores: the best and worst summaries, and where their sentences come from."""

import heapq
from typing import Any

from summkit.summarizer import Summary
from summkit.text import Candidates

PARTS = 10
_KEPT = 3


class Positions:
    """How many summary sentences start in each tenth of their document."""

    def __init__(self) -> None:
        self.counts = [0] * PARTS

    def add(self, document: Candidates, summary: Summary) -> None:
        for sentence in summary.sentences:
            own = next((each.candidates for each in document.members if each.place == sentence.source), document)
            self.counts[PARTS * sentence.start // len(own.text)] += 1

    def extend(self, later: "Positions") -> None:
        self.counts = [ours + theirs for ours, theirs in zip(self.counts, later.counts, strict=True)]


class Extremes:
    """By ROUGE-1."""

    def __init__(self) -> None:
        self.best: list[dict[str, Any]] = []
        self.worst: list[dict[str, Any]] = []
        self.rows = 0

    def add(self, document: Candidates, summary: Summary, score: float) -> None:
        self.rows += 1
        example = {"row": self.rows, "rouge1": score, "summary": summary.text, "reference": document.references[0]}
        self._keep([example], [example])

    def extend(self, later: "Extremes") -> None:
        self._keep(*([each | {"row": self.rows + each["row"]} for each in kept] for kept in (later.best, later.worst)))
        self.rows += later.rows

    def _keep(self, best: list[dict[str, Any]], worst: list[dict[str, Any]]) -> None:
        self.best = heapq.nlargest(_KEPT, [*self.best, *best], key=lambda kept: kept["rouge1"])
        self.worst = heapq.nsmallest(_KEPT, [*self.worst, *worst], key=lambda kept: kept["rouge1"])

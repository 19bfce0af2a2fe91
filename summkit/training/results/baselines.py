"""A model's scores beside those of Lead, the default method and the oracle, on the same sentences."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from summkit.config import Spec
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime.processes import Map
from summkit.summarizer import Length, Summary
from summkit.summarizer.models.loading import load_method
from summkit.summarizer.ranking import DEFAULT_METHOD
from summkit.text import Candidates, Request, Splitter
from summkit.training.results.samples import Extremes, Positions

if TYPE_CHECKING:  # It takes pyarrow, which scoring does without.
    from summkit.data.shard_files import Slice

BASELINES = {
    "lead_3": "Lead-3",
    "lead_equal_length": "Lead, equal length",
    "default_method": "default method",
    "default_method_words": "default method, {words} words",
    "oracle": "oracle",
}
SHARED_BASELINES = ("lead_3", "oracle")
"""Those that depend neither on the model nor on its training data, so that a study's table needs them once."""
DEFAULT_BASELINES = ("default_method", "default_method_words")

SIZING_DOCUMENTS = 100
# A budget is a ceiling, which whole sentences seldom reach.
_BUDGET_SHARES = (1, 1.25, 1.5)


def baseline_name(key: str, report: Mapping[str, Any]) -> str:
    return BASELINES[key].format(**report["settings"]) if key in BASELINES else key


def best_budget(slices: Sequence[Slice], summary_words: float, tokenizer: Tokenizer, map_function: Map) -> int:
    """The `--words` near the summaries' mean length at which the default method has the best ROUGE-1."""
    budgets = [math.ceil(share * summary_words) for share in _BUDGET_SHARES]
    return budgets[int(np.sum(list(map_function(partial(_rouge_at, budgets, tokenizer), slices)), axis=0).argmax())]


def _rouge_at(budgets: Sequence[int], tokenizer: Tokenizer, part: Slice) -> list[float]:
    method, documents = load_method(DEFAULT_METHOD), part.documents()

    def score(words: int) -> float:
        pairs = zip(documents, method.summarize_documents(documents, Length(words=words)), strict=True)
        return sum(tokenizer.rouge(summary.text, document.references)["rouge1"] for document, summary in pairs)

    return list(map(score, budgets))


class Comparison:
    """Each system's scores, and the details that a report shows."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        self.scores = {name: Scores(tokenizer, documents=name == "model") for name in ("model", *BASELINES)}
        self.positions = {"model": Positions(), "oracle": Positions()}
        self.extremes = Extremes()

    @classmethod
    def of(
        cls, tokenizer: Tokenizer, splitter: Spec[Splitter], budget: int, summarized: tuple[Slice, Sequence[Summary]]
    ) -> Comparison:
        """Given the model's summaries of some documents. `budget` is the default method's, in words."""
        self, built = cls(tokenizer), splitter.build()
        lead, default, oracle = map(load_method, ("lead", DEFAULT_METHOD, "oracle"))
        methods = dict(zip(BASELINES, (lead, lead, default, default, oracle), strict=True))
        for method in methods.values():
            method.splitter = built  # The documents come split by it.
        for document, summary in zip(summarized[0].documents(), summarized[1], strict=True):
            figures = self.scores["model"].add(summary.text, document.references, document.text)
            self.extremes.add(document, summary, figures["rouge1"])
            self.positions["model"].add(document, summary)
            equal = Length(sentences=_lead_count(document, document.language.count_words(summary.text)))
            lengths = (Length(sentences=3), equal, Length(), Length(words=budget), Length())
            # Only the default method is told a query. Lead and the oracle are as everyone computes them.
            plain = document.but(request=Request())
            for (name, method), length in zip(methods.items(), lengths, strict=True):
                (other,) = method.summarize_documents([document if method is default else plain], length)
                self.scores[name].add(other.text, document.references)
                if name in self.positions:
                    self.positions[name].add(document, other)
        return self

    def extend(self, later: Comparison) -> None:
        for name, scores in self.scores.items():
            scores.extend(later.scores[name])
        for name, positions in self.positions.items():
            positions.extend(later.positions[name])
        self.extremes.extend(later.extremes)

    def details(self) -> dict[str, Any]:
        counts = {name: each.counts for name, each in self.positions.items()}
        return {"positions": counts, "best": self.extremes.best, "worst": self.extremes.worst}


def _lead_count(document: Candidates, words: int) -> int:
    """How many leading sentences come closest to `words` words."""
    order = [n for n in document.depths.argsort(kind="stable").tolist() if not document.members or document.eligible[n]]
    ends = np.cumsum(list(map(document.word_count, order[: words + 1])) or [0])
    return int(np.abs(ends - words).argmin()) + 1

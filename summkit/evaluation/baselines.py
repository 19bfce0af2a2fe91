"""A model's scores beside those of Lead, the default method and the oracle, on the same sentences."""

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice, tee
from typing import Any

import numpy as np

from summkit import console
from summkit.evaluation.samples import Extremes, Positions
from summkit.evaluation.scores import Scores
from summkit.metrics.rouge import Tokenizer, rouge
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.loading import load_method
from summkit.summarizer.method import DEFAULT_METHOD, versions_of
from summkit.text import Document, Request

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

_SIZING_DOCUMENTS = 100
# A budget is a ceiling, which whole sentences seldom reach.
_BUDGET_SHARES = (1, 1.25, 1.5)


def baseline_name(key: str, report: Mapping[str, Any]) -> str:
    return BASELINES[key].format(**report["settings"]) if key in BASELINES else key


def best_budget(documents: Iterable[Document], summary_words: float, tokenizer: Tokenizer) -> int:
    """The `--words` near the summaries' mean length at which the default method has the best ROUGE-1."""
    method, sample = load_method(DEFAULT_METHOD), list(islice(documents, _SIZING_DOCUMENTS))

    def score(words: int) -> float:
        pairs = zip(sample, method.summarize_documents(sample, Length(words=words)), strict=True)
        return sum(rouge(summary.text, document.references, tokenizer)["rouge1"] for document, summary in pairs)

    return max((math.ceil(share * summary_words) for share in _BUDGET_SHARES), key=score)


def compare_with_baselines(
    model: Summarizer, documents: Iterable[Document], tokenizer: Tokenizer, budget: int
) -> tuple[dict[str, Scores], dict[str, Any]]:
    """Each system's scores, and the details that a report shows. `budget` is the default method's, in words."""
    lead, default, oracle = map(load_method, ("lead", DEFAULT_METHOD, "oracle"))
    scores = {name: Scores(tokenizer, documents=name == "model") for name in ("model", *BASELINES)}
    for each, summarizer in zip(scores.values(), (model, lead, lead, default, default, oracle), strict=True):
        summarizer.splitter = model.splitter  # The documents come split by it.
        each.versions = versions_of(summarizer)
    positions, extremes = {"model": Positions(), "oracle": Positions()}, Extremes()
    for document, summary in _summaries(model, documents):
        extremes.add(document, summary, scores["model"].add(summary.text, document.references, document.text)["rouge1"])
        equal = Length(sentences=_lead_count(document, len(summary.text.split())))
        methods = (lead, lead, default, default, oracle)
        lengths = (Length(sentences=3), equal, Length(), Length(words=budget), Length())
        # Only the default method is told a query. Lead and the oracle are as everyone computes them.
        plain = replace(document, request=Request())
        others = [
            next(method.summarize_documents([document if method is default else plain], length))
            for method, length in zip(methods, lengths, strict=True)
        ]
        for name, other in zip(BASELINES, others, strict=True):
            scores[name].add(other.text, document.references)
        positions["model"].add(document, summary)
        positions["oracle"].add(document, others[-1])
    scores["model"].warn()
    counts = {name: each.counts for name, each in positions.items()}
    return scores, {"positions": counts, "best": extremes.best, "worst": extremes.worst}


def score_model(model: Summarizer, documents: Iterable[Document], tokenizer: Tokenizer) -> dict[str, Any]:
    scores = Scores(tokenizer)
    for document, summary in _summaries(model, documents):
        scores.add(summary.text, document.references)
    return scores.report()


def _summaries(model: Summarizer, documents: Iterable[Document]) -> Iterator[tuple[Document, Summary]]:
    documents, copies = tee(documents)
    with console.progress("Scoring") as advance:
        for pair in zip(documents, model.summarize_documents(copies, Length()), strict=True):
            yield pair
            advance()


def _lead_count(document: Document, words: int) -> int:
    """How many leading sentences come closest to `words` words."""
    ends = np.cumsum([len(sentence.split()) for sentence in document.sentences[: words + 1]] or [0])
    return int(np.abs(ends - words).argmin()) + 1

"""A model's scores beside those of Lead and the oracle, on the same sentences."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

import numpy as np

from summkit import console
from summkit.evaluation.samples import Extremes, Positions
from summkit.evaluation.scores import Scores
from summkit.metrics.rouge import Tokenizer
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.loading import load_method
from summkit.summarizer.method import versions_of
from summkit.text import Document

BASELINES = {"lead_3": "Lead-3", "lead_equal_length": "Lead, equal length", "oracle": "oracle"}
SHARED_BASELINES = ("lead_3", "oracle")
"""Those that don't depend on the model, so that several runs' table needs them once."""


def compare_with_baselines(
    model: Summarizer, documents: Iterable[Document], tokenizer: Tokenizer
) -> tuple[dict[str, Scores], dict[str, Any]]:
    """Each system's scores, and the details that a report shows."""
    lead, oracle = load_method("lead"), load_method("oracle")
    scores = {name: Scores(tokenizer, documents=name == "model") for name in ("model", *BASELINES)}
    for each, summarizer in zip(scores.values(), (model, lead, lead, oracle), strict=True):
        each.versions = versions_of(summarizer)
    positions, extremes = {"model": Positions(), "oracle": Positions()}, Extremes()
    for document, summary in _summaries(model, documents):
        extremes.add(document, summary, scores["model"].add(summary.text, document.references, document.text)["rouge1"])
        equal = Length(sentences=_lead_count(document, len(summary.text.split())))
        methods = ((lead, Length(sentences=3)), (lead, equal), (oracle, Length()))
        others = [next(method.summarize_documents([document], length)) for method, length in methods]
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

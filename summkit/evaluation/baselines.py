"""A model's scores beside those of Lead and the oracle, on the same sentences."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

import numpy as np

from summkit import console
from summkit.evaluation.scores import Scores
from summkit.metrics.rouge import Tokenizer
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.loading import load_method
from summkit.text import Document


def compare_with_baselines(model: Summarizer, documents: Iterable[Document], tokenizer: Tokenizer) -> dict[str, Any]:
    lead, oracle = load_method("lead"), load_method("oracle")
    scores = {name: Scores(tokenizer) for name in ("model", "lead_3", "lead_equal_length", "oracle")}
    for document, summary in _summaries(model, documents):
        scores["model"].add(summary.text, document.references)
        equal = Length(sentences=_lead_count(document, len(summary.text.split())))
        for name, method, length in (
            ("lead_3", lead, Length(sentences=3)),
            ("lead_equal_length", lead, equal),
            ("oracle", oracle, Length()),
        ):
            scores[name].add(next(method.summarize_documents([document], length)).text, document.references)
    scores["model"].warn()
    return {name: each.report() for name, each in scores.items()}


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

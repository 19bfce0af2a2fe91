"""From the choices of `score`, `evaluate` and `compare` to scores."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, get_args

from summkit.metrics.protocols import Protocol
from summkit.metrics.scoring.pairing import Entry, References, pair
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.plugins import load_plugins, several

Scorer = Callable[[bool], Scores]
"""Makes empty scores, given whether the documents are known."""


def scorer(
    tokenizer: str,
    protocol: str,
    metrics: Sequence[str],
    plugins: Sequence[str | Path],
    device: str | None = None,
    language: str | None = None,
) -> Scorer:
    load_plugins(plugins)
    choices = Tokenizer.named(tokenizer, language), _choice(protocol, "protocol", Protocol)
    return partial(Scores, *choices, several(metrics), device=device)


def score_pairs(predictions: list[Entry], references: References, new_scores: Scorer) -> Scores:
    scores = new_scores(references.has_documents)
    scores.see(entry.texts for entry in references.entries)
    rows = zip(pair(predictions, references.entries), references.documents(), strict=False)
    with console.progress("Scoring", len(references.entries)) as advance:
        for (prediction, texts), document in rows:
            scores.add(prediction, texts, document)
            advance()
    scores.warn()
    return scores


def _choice(name: str, what: str, choices: Any) -> Any:
    if name.lower() not in get_args(choices):
        raise SummkitError(f"'{name}' is not a {what}: choose {' or '.join(get_args(choices))}.")
    return name.lower()

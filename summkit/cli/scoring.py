"""What `score`, `evaluate` and `compare` share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, get_args

from summkit.cli.output import open_output
from summkit.config.plugins import load_plugins
from summkit.errors import SummkitError
from summkit.evaluation.pairing import Entry, References, pair
from summkit.evaluation.scores import Scores
from summkit.metrics.protocols import Protocol
from summkit.metrics.rouge import Tokenizer

Scorer = Callable[[bool], Scores]
"""Makes empty scores, given whether the documents are known."""


def scorer(tokenizer: str, protocol: str, metrics: list[str] | None, plugins: list[str] | None) -> Scorer:
    load_plugins(plugins or ())
    choices = _choice(tokenizer, "tokenizer", Tokenizer), _choice(protocol, "protocol", Protocol)
    return partial(Scores, *choices, metrics or ())


def score_pairs(predictions: list[Entry], references: References, new_scores: Scorer) -> Scores:
    scores = new_scores(references.has_documents)
    for (prediction, texts), document in zip(
        pair(predictions, references.entries), references.documents(), strict=False
    ):
        scores.add(prediction, texts, document)
    scores.warn()
    return scores


@contextmanager
def saving_scores(path: Path | None, inputs: Iterable[str | Path]) -> Iterator[Callable[[Scores], object]]:
    """Opens the file first, so that a bad name is refused before the work."""
    if path is None:
        yield lambda scores: None
        return
    with open_output(path, inputs) as file:
        yield lambda scores: file.write(scores.file().dumps())


def _choice(name: str, what: str, choices: Any) -> Any:
    if name.lower() not in get_args(choices):
        raise SummkitError(f"'{name}' is not a {what}: choose {' or '.join(get_args(choices))}.")
    return name.lower()

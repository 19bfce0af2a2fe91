"""Scoring a model on rows that have references."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from summkit.api.jobs.asking import Asking, as_one
from summkit.api.jobs.predicting import Predictor
from summkit.documents.example import Example
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.support import THRESHOLD
from summkit.metrics.tokenizers import SAMPLED_ROWS
from summkit.runtime import console
from summkit.summarizer import Summary
from summkit.summarizer.summary import REPLACEMENTS

_FATES = {"supported": "supported as written", "unsupported": "not supported", **REPLACEMENTS}


def evaluated(
    predict: Predictor, examples: Iterable[Example], scores: Scores, limit: int | None, asking: Asking
) -> Iterator[tuple[Example, Summary]]:
    """Yield each row with its summary, once that is added to `scores`. Warnings come at the end, counted."""
    warned, first_warning, fates = 0, "", Counter[str]()
    examples = islice(examples, limit)
    first = list(islice(examples, SAMPLED_ROWS))
    scores.see(example.references for example in first)
    with console.progress("Evaluating", limit) as advance:
        asked = asking.asked(predict.summarizer, chain(first, examples))
        for example, summaries in asking.gathered(predict(asked)):
            summary = as_one(summaries)
            scores.add(summary.text, example.references, example.text)
            if summary.warnings:
                warned, first_warning = warned + 1, first_warning or f"{example.id}: {summary.warnings[0]}"
            fates.update(each.replacement or _verdict(each.support) for each in summary.sentences)
            yield example, summary
            advance()
    if warned:
        console.warn(f"Summaries with a warning: {warned:,}. The first is {first_warning}")
    if predict.options.verifies:
        listed = ", ".join(f"{fates[fate]:,} {words}" for fate, words in _FATES.items() if fates[fate])
        console.note(f"Sentences: {listed or 'none'}.")
    scores.warn()


def _verdict(support: float | None) -> str:
    return "supported" if (support or 0) >= THRESHOLD else "unsupported"

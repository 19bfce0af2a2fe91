"""What a reader must know before trusting a run's scores."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from statistics import fmean

from summkit.metrics import bootstrap
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime.errors import caller, option, setting
from summkit.summarizer import Length, Summarizer
from summkit.text import Candidates
from summkit.training.results.run_tables import DEFAULT_BASELINES

Totals = Mapping[str, Mapping[str, int]]
"""A corpus's counts, for each split."""


def of_copies(totals: Totals) -> Iterator[str]:
    for split, counts in totals.items():
        if copies := counts.get("also_in_train"):
            yield (
                f"{copies:,} of the {counts['documents']:,} {split} documents are also in the training split, "
                f"so the {split} scores are higher than new documents would get."
            )


def of_references(totals: Totals, split: str, teacher: str | None) -> Iterator[str]:
    if teacher:
        yield (
            f"The teacher {teacher} wrote {totals[split]['taught']:,} of the {totals[split]['documents']:,} {split} "
            "references, so these scores say how like the teacher a system is, and not how good."
        )
    yield from of_copies(totals)
    if split == "validation":
        yield (
            "The final table is on the validation split, which also chose the checkpoint, so it favours the "
            "model. For a fair figure, give the data a test split, or run summkit evaluate on other documents."
        )
    elif copies := totals[split].get("also_in_validation"):
        yield (
            f"{copies:,} of the {totals[split]['documents']:,} {split} documents are also in the validation split, "
            "which chose the checkpoint, so the final table favours the model."
        )


def of_gain(scores: Mapping[str, Scores], budget: int) -> Iterator[str]:
    """Warn unless the model's ROUGE-1 is clearly above the default method's, at the better of its two lengths."""
    columns = {name: scores[name].file().columns["rouge1"] for name in ("model", *DEFAULT_BASELINES)}
    rival = max(DEFAULT_BASELINES, key=lambda name: columns[name].mean())
    ours, theirs = columns["model"], columns[rival]
    gain = bootstrap.estimate(ours[None, :, None], theirs[None, :, None])
    if gain.mean[0] > gain.margin[0] and len(ours) > 1:
        return
    verdict = "does not beat" if gain.mean[0] <= 0 else "is not clearly better than"
    length = [option("words", budget)] if rival == "default_method_words" else []
    command, call = " ".join(["summkit summarize", *length]), f"summkit.summarize({', '.join(['FILE', *length])})"
    yield (
        f"The model {verdict} the default method, which needs no training. Its ROUGE-1 is {ours.mean():.2f} against "
        f"{theirs.mean():.2f}, a difference of {gain.mean[0]:+.2f} ± {gain.margin[0]:.2f}. "
        f"Train on more examples, or use no model: {command if caller() == 'command' else call}"
    )


def of_queries(model: Summarizer, documents: Iterable[Candidates], tokenizer: Tokenizer) -> Iterator[str]:
    """Warn if a model that has learned from queries does about as well with those of other documents."""
    sample = [each for each in islice(documents, 200) if each.request]
    half = len(sample) // 2
    swapped = [each.but(request=sample[place - half].request) for place, each in enumerate(sample)]

    def score(documents: list[Candidates]) -> float:
        pairs = zip(documents, model.summarize_documents(documents, Length()), strict=True)
        return 100 * fmean(tokenizer.rouge(summary.text, each.references)["rouge1"] for each, summary in pairs)

    if half and (gain := score(sample) - score(swapped)) < 0.5:
        yield (
            f"The model hardly follows its queries: the right ones add {gain:+.2f} ROUGE-1 on validation. So it may "
            "ignore a focus. To steer it by the focus's words instead, use it with "
            f"{setting('model.learn_focus', False)}."
        )

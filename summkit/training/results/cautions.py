"""What a reader must know before trusting a run's scores."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from statistics import fmean

from summkit.metrics import bootstrap
from summkit.metrics.scoring.scores import Scores
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime.batching import chunks
from summkit.runtime.errors import caller, option, setting
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.models.loading import load_method
from summkit.text import Candidates, Request
from summkit.training.results.choice import FEWEST_DOCUMENTS
from summkit.training.run_tables import DEFAULT_BASELINES

Totals = Mapping[str, Mapping[str, int]]
"""A corpus's counts, for each split."""

_SAMPLED_CHARACTERS = 2_000_000
_EXTRACTABLE = 24
"""The oracle's ROUGE-2 is about 10 on one-sentence summaries and 22 on chats, and 28 or more on news and papers."""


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
            "The final table is on the validation split, which also helped to choose the model, so it favours the "
            "model. For a fair figure, give the data a test split, or run summkit evaluate on other documents."
        )
    elif copies := totals[split].get("also_in_validation"):
        yield (
            f"{copies:,} of the {totals[split]['documents']:,} {split} documents are also in the validation split, "
            "which helped to choose the model, so the final table favours it."
        )


def of_gain(scores: Mapping[str, Scores], budget: int) -> Iterator[str]:
    """Warn unless the model's ROUGE-1 is clearly above the default method's, at the better of its two lengths.

    The advice names the untrained row with the best score, and none if the model is ahead of them all.
    """
    rouge1 = {name: each.file().columns["rouge1"] for name, each in scores.items() if name != "oracle"}
    means = {name: column.mean() for name, column in rouge1.items()}
    rival = max(DEFAULT_BASELINES, key=means.__getitem__)
    gain = bootstrap.estimate(rouge1["model"][None, :, None], rouge1[rival][None, :, None])
    if gain.mean[0] > gain.margin[0] and len(rouge1["model"]) > 1:
        return
    verdict = "does not beat" if gain.mean[0] <= 0 else "is not clearly better than"
    lead, words = option("model", "lead"), math.ceil(scores["lead_equal_length"].file().columns["words"].mean())
    untrained = {
        "default_method": [],
        "default_method_words": [option("words", budget)],
        "lead_3": [lead],
        "lead_equal_length": [lead, option("words", words)],
    }
    advice = "Train on more examples."
    if (best := max([*untrained, "model"], key=means.__getitem__)) != "model":
        command, call = ["summkit summarize", *untrained[best]], ["FILE", *untrained[best]]
        how = " ".join(command) if caller() == "command" else f"summkit.summarize({', '.join(call)})"
        advice = f"Train on more examples, or use no model: {how}"
    yield (
        f"The model {verdict} the default method, which needs no training. Its ROUGE-1 is {means['model']:.2f} "
        f"against {means[rival]:.2f}, a difference of {gain.mean[0]:+.2f} ± {gain.margin[0]:.2f}. {advice}"
    )


def of_extracts(documents: Iterable[Candidates], tokenizer: Tokenizer) -> Iterator[str]:
    """Warn if the references share so few phrases with their documents that no extract can come near them."""
    sample = next(chunks(documents, lambda each: len(each.text), _SAMPLED_CHARACTERS, 200))
    plain = [each.but(request=Request()) for each in sample]
    pairs = zip(sample, load_method("oracle").summarize_documents(plain, Length()), strict=True)
    best = 100 * fmean(tokenizer.rouge(summary.text, each.references)["rouge2"] for each, summary in pairs)
    if best < _EXTRACTABLE and len(sample) >= FEWEST_DOCUMENTS:
        how = "summkit train finetune" if caller() == "command" else 'summkit.train("finetune", ...)'
        yield (
            "These summaries are in their writers' own words, so no extract comes near them: with the reference in "
            f"view, the oracle reaches a ROUGE-2 of only {best:.1f} on {len(sample)} training pairs. "
            f"For a model that writes new sentences, try: {how}"
        )


def of_queries(model: Summarizer, documents: Iterable[Candidates], tokenizer: Tokenizer) -> Iterator[str]:
    """Warn if a model that has learned from queries does about as well with those of other documents."""
    sample = list(
        islice((each for each in documents if each.request), 200 if model.traits.ranks else 40)
    )  # Writing is slow.
    half = len(sample) // 2
    requests = [each.request for each in sample] * 2
    swapped = [
        each.but(request=next((other for other in requests[place + half :] if other != each.request), each.request))
        for place, each in enumerate(sample)
    ]

    def score(documents: list[Candidates]) -> float:
        pairs = zip(documents, model.summarize_documents(documents, Length()), strict=True)
        return 100 * fmean(tokenizer.rouge(summary.text, each.references)["rouge1"] for each, summary in pairs)

    if half and (gain := score(sample) - score(swapped)) < 0.5:
        yield (
            f"The model hardly follows its queries: the right ones add {gain:+.2f} ROUGE-1 on validation. So it may "
            "ignore a focus. To steer it by the focus's words instead, use it with "
            f"{setting('model.learn_focus', False)}."
        )

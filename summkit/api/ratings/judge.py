"""Filling a file of ratings from a chat model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import permutations, product
from pathlib import Path
from typing import Any

from summkit.abstractive.chat.base import Chat
from summkit.abstractive.chat.judging import verdicts
from summkit.api.ratings.file import Rating, RatingsFile
from summkit.api.ratings.pairs import Pair
from summkit.metrics.preferences import CUT_SHORT, QUESTIONS, TIE, TOO_LONG, UNUSABLE
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, setting
from summkit.summarizer.models.loading import load_summarizer
from summkit.summarizer.models.locations import CHAT_PREFIX, is_checkpoint


def ask_judge(
    judge: str,
    pairs: Sequence[Pair],
    file: RatingsFile,
    overrides: Mapping[str, Any] | None,
    device: str,
    precision: str,
    endpoint: str | None,
) -> None:
    """Ask each question in both orders. One that the file has is asked again only if a limit prevented its answer."""
    name, by_id = judge.removeprefix(CHAT_PREFIX), {pair.id: pair for pair in pairs}
    # A bare name such as gpt-4o is a server's model whose endpoint was forgotten.
    is_here = endpoint is None and ("/" in name or Path(name).is_dir()) and is_checkpoint(name)
    model = load_summarizer(name if is_here else judge, overrides, device, precision, endpoint)
    if not isinstance(model, Chat):
        raise SummkitError(f"'{judge}' is no chat model. A judge is chat:NAME, or a checkpoint with a chat template.")
    questions = [
        Rating.blank(name, "model", pair, criterion, shown)
        for pair in pairs
        for shown, criterion in product(permutations(sorted(pair.summaries)), QUESTIONS)
    ]
    left = [each for each in questions if not file.find(each)]
    left += [each for each in questions if (found := file.find(each)) and found.problem in (TOO_LONG, CUT_SHORT)]
    texts = ((by_id[each.id].document, by_id[each.id].texts(each.shown), each.criterion) for each in left)
    with console.progress("Judging", len(questions), len(questions) - len(left)) as advance:
        for question, (choice, problem, reply) in zip(left, verdicts(model, texts), strict=True):
            file.add(question.answered(choice, problem=problem, reply=reply))
            advance()
    _say_outcome(name, [found for found in map(file.find, questions) if found])


def _say_outcome(name: str, ratings: Sequence[Rating]) -> None:
    problems = Counter(rating.problem for rating in ratings)
    console.note(f"{name} has answered {problems[None]:,} of {len(ratings):,} questions. Its rows are model-labelled.")
    if too_long := {rating.id for rating in ratings if rating.problem == TOO_LONG}:
        console.warn(
            f"{len(too_long):,} document(s) are too long for the judge, and are not rated. If it can read more, add "
            f"{setting('model.max_source_tokens', 100_000)}."
        )
    if problems[CUT_SHORT]:
        fix = f"To ask those again with more, add {setting('model.max_tokens', 1000)}."
        console.warn(f"Replies that ran out of tokens, and are not counted: {problems[CUT_SHORT]:,}. {fix}")
    if unusable := [rating.reply for rating in ratings if rating.problem == UNUSABLE]:
        console.warn(
            f"Replies that are not 1, 2 or {TIE}, and are not counted: {len(unusable):,}. One is {unusable[0]!r:.200}"
        )

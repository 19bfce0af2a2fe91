"""Weighing a document's sentences by a focus, and deciding whether the document answers it."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from summkit.runtime.errors import is_client
from summkit.summarizer.focus.asides import with_asides
from summkit.summarizer.focus.models import Models, is_available
from summkit.summarizer.focus.search import Search
from summkit.summarizer.options import Length
from summkit.text import Candidates
from summkit.text.languages.detection import is_latin, likeliest
from summkit.text.rules.focus_words import asks_for_a_fact, asks_for_all

_LISTED_WORDS = 6
_ANSWERS = 3
_FEW_WORDS = 4
_RUNNER_UP = 0.2
"""From this share of the answer's relevance, a sentence is given too."""
_UNSAID, _TOO_COMMON, _UNMENTIONED = _OPENINGS = (
    "The document doesn't say",
    "The focus has only common words",
    "The document does not mention",
)


@dataclass
class Finding:
    """What is learned of a document as its candidates are chosen. The fields are those of its `Summary`."""

    warnings: list[str] = field(default_factory=list)
    answered: bool | None = None
    ranked_by: str | None = None


def follow_focus(kept: Candidates, focus: str, found: Finding, length: Length, picks_answers: bool) -> Candidates:
    """Add each sentence's relevance and, if it `picks_answers`, a question's answers. Fill in what is `found`."""
    if asks_for_all(focus, kept.language.for_text(focus).subject_words(focus)):
        found.answered, found.ranked_by = True, None  # Such as "What is the plot?", which a general summary answers.
        return kept
    searched, is_aside, headers = with_asides(kept)
    search = Search(searched, headers, focus, Models(_is_english(kept, focus)))
    match, has_meaning = search.match, search.embedder is not None
    found.ranked_by = "meaning and words" if has_meaning else "words"
    is_question = asks_for_a_fact(focus)
    if not (match.words or (has_meaning and is_question)):
        found.answered = True
        found.warnings.append(f"{_TOO_COMMON}, so this is a general summary, and no answer. Name a subject.")
        return kept
    found.answered = search.has_answer() if is_question else search.has_subject()
    # A subject that the prose doesn't name is looked for as an answer is: in a table, or under another name.
    is_elsewhere = len(match.words) <= _FEW_WORDS and not match.own[~is_aside].any()
    if match.any_word or has_meaning:
        if picks_answers and (is_question or is_elsewhere):
            searched = _with_answers(search, length)
            is_aside[searched.answers] = False
        else:
            searched = searched.weighed(search.as_subject())
        kept = _without_asides(kept, searched, is_aside)
    found.warnings += [*_shortfall(search, found.answered, is_question), *dict.fromkeys(search.models.warnings)]
    return kept


def _with_answers(search: Search, length: Length) -> Candidates:
    """Name the sentences that are to be picked first. A table's row brings its header along."""
    relevance = search.as_question()
    answers = [index for index in search.best[:_ANSWERS] if relevance[index] >= _RUNNER_UP]
    if length.words or length.ratio:  # There is room for what the passages around the answers say.
        relevance = np.maximum(relevance, search.as_subject())
    answers[1:1] = [search.headers[index] for index in answers[:1] if index in search.headers]
    relevance[answers] = relevance[answers].clip(_RUNNER_UP)
    return search.candidates.weighed(relevance).but(answer=answers[0] if answers else None, runners_up=answers[1:])


def focus_first(warnings: Iterable[str]) -> list[str]:
    """Order warnings for a reader, who must first learn that the summary doesn't answer their question."""
    return sorted(dict.fromkeys(warnings), key=lambda each: not each.startswith(_OPENINGS))


def _is_english(kept: Candidates, focus: str) -> bool:
    return kept.language.code == "en" and is_latin(focus) and likeliest(focus) in (None, "en")


def _shortfall(search: Search, answered: bool, is_question: bool) -> list[str]:
    """Say that the document has no answer or, where only words were matched, that it lacks half of them."""
    missing, words = search.match.missing, search.match.words
    listed = ", ".join(f"'{word}'" for word in missing[:_LISTED_WORDS])
    if len(missing) > _LISTED_WORDS:
        listed += f" or {len(missing) - _LISTED_WORDS} more of the focus's words"
    lacks_words = not search.embedder and 2 * len(missing) >= len(words)
    if answered:
        return [f"{_UNMENTIONED} {listed}, so the summary may miss the focus."] * lacks_words
    if lacks_words:
        return [f"{_UNSAID}: it does not mention {listed}. Try the document's own words{_other_way()}."]
    if is_question:
        return [f"{_UNSAID}: no passage seems to answer the question. For the nearest ones, give only its subject."]
    return [f"{_UNSAID} anything on this subject."]


def _other_way() -> str:
    return "" if is_client() or is_available() else ", or install summkit[meaning] to match by meaning"


def _without_asides(kept: Candidates, searched: Candidates, is_aside: np.ndarray) -> Candidates:
    """Leave the asides out again, and keep the weight of any topic."""
    if kept.relevance is not None and searched.spans is not kept.spans:
        assert searched.relevance is not None
        searched = searched.but(
            relevance=searched.relevance * np.interp(searched.origins, kept.origins, kept.relevance)
        )
    return searched.subset(np.flatnonzero(~is_aside).tolist()) if is_aside.any() and not is_aside.all() else searched

"""What each sentence adds to a summary, by the words that a summary of its document is likely to have."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from summkit.extractive.methods.conversation import after_articles
from summkit.extractive.methods.emphasis import emphasis, parts_of
from summkit.text import Candidates
from summkit.text.digests.search import RELEVANCE_POWER
from summkit.text.rules import speech

Gains = Callable[[np.ndarray], np.ndarray]
"""Returns what each sentence would add to those that are taken."""

_TITLE_SENTENCES = 10
_DIRECT_SPEECH = frozenset("mine myself yours yourself ours s didn can let here this do am what no not if".split())
_FEW_WORDS, _MANY_BLOCKS = 100, 100
_CROWDING = 0.7
"""What is left of a section's gains once it has had its share of the summary."""


class _Tuning(NamedTuple):
    sentence_decay: float
    stop_word_worth: float
    overhead_words: float
    letters_share: float = 0  # How far a sentence's cost is in its letters, since compounds differ much in length.
    earliness: float = 1
    share_words: tuple[float, float] = (50, np.inf)  # The least and the most that count as a section's share.


# English's, like this file's other numbers, were chosen on validation and training rows of news, patents and papers.
_ENGLISH = _Tuning(0.07, 0.5, 5)
# These were chosen on the validation splits of OrangeSum, Klexikon, VCSum and Japanese Wikinews together.
_ELSEWHERE = _Tuning(0.04, 0.85, 2, letters_share=0.5)


def gains(candidates: Candidates, words: int, position_weight: float) -> tuple[np.ndarray, Gains]:
    """Return each sentence's worth alone in a summary of that many words, and a function for its worth after others."""
    table, tuning = candidates.term_counts, _tuning(candidates, words)
    relevance = np.ones(1) if candidates.relevance is None else candidates.relevance
    earliness = position_weight * tuning.earliness
    # The more a request tells the sentences apart, the less their places matter (set on QMSum, SQuALITY and NEWTS).
    if candidates.relevance is not None:
        earliness *= 2.5 * relevance.min() / (relevance.max() or 1)
    elif candidates.request:
        earliness *= 0.5
    rates = _rates(candidates, words, earliness, relevance)
    # If a summary's count of a term is geometric with that mean, it has a k-th copy with chance again^k.
    again = rates / (1 + rates)
    worth = (rates * np.where(table.is_content, 1, tuning.stop_word_worth))[table.terms]
    worth *= 1 - again[table.terms] ** table.counts
    priors = _priors(candidates, tuning.sentence_decay * earliness)
    merit = priors * relevance**RELEVANCE_POWER / (_costs(candidates, tuning.letters_share) + tuning.overhead_words)
    content = table.is_content[table.terms]
    content_words = np.maximum(table.by_sentence(content), 1)
    if candidates.outline:  # With fewer than five distinct content words, a sentence is mostly a filler.
        merit *= emphasis(candidates) ** min(position_weight, 1) * np.minimum(content_words / 5, 1)
    # A short summary has no share for each section, but it has one for each mail and each stretch of a talk.
    is_shared = candidates.outline and (words > _FEW_WORDS or candidates.is_thread or candidates.is_talk)
    parts = parts_of(candidates) if is_shared and not candidates.request else np.zeros(len(merit), int)
    shares = np.clip(words * np.bincount(parts, table.lengths) / (table.lengths.sum() or 1), *tuning.share_words)
    shares[0] = np.inf

    def after(taken: np.ndarray) -> np.ndarray:
        covered = table.by_term(table.counts * taken[table.sentences])
        new = table.by_sentence(content & (covered == 0)[table.terms]) / content_words
        left = np.power(again, covered, out=np.ones(len(again)), where=covered > 0)
        # A sentence counts as a repeat to the degree that less than a fifth of its content words is new.
        found = merit * table.by_sentence(worth * left[table.terms]) * (new / 0.2).clip(0.01, 1)
        if len(shares) == 1:
            return found
        return found * (_CROWDING ** (np.bincount(parts, table.lengths * taken) / shares))[parts]

    return merit * table.by_sentence(worth), after


def mention_weights(sentences: int, earliness: float = 1) -> np.ndarray:
    """Return how much a word's mention counts in each sentence. Past the opening, it counts less."""
    return (1 + np.arange(sentences) / 28) ** (-0.5 * earliness)


def _tuning(candidates: Candidates, words: int) -> _Tuning:
    tuning = _ENGLISH if candidates.language.for_text("").code == "en" else _ELSEWHERE
    if candidates.request.focus:  # Chosen on the validation splits of QMSum, SQuALITY and NEWTS.
        tuning = tuning._replace(stop_word_worth=max(tuning.stop_word_worth, 0.7))
    if candidates.is_book:  # It doesn't say the most at its start, and some of its sentences are all stop words.
        return tuning._replace(earliness=0, stop_word_worth=0)
    if candidates.is_thread:
        return tuning._replace(earliness=0, stop_word_worth=0.1, overhead_words=15, share_words=(4, 4))
    if candidates.is_talk and not candidates.request:  # Chosen on the whole meetings of QMSum's validation split.
        return tuning._replace(earliness=0, stop_word_worth=0.1, overhead_words=30)
    if candidates.is_list:
        return tuning._replace(earliness=0.3)
    # A few sentences from deep inside a long file are scattered details.
    return (
        tuning._replace(earliness=2)
        if words <= _FEW_WORDS and len(candidates.document.blocks) > _MANY_BLOCKS and not candidates.request
        else tuning
    )


def _rates(candidates: Candidates, words: int, earliness: float, relevance: np.ndarray) -> np.ndarray:
    """Return how often a summary of this many words is expected to have each term."""
    table = candidates.term_counts
    weights = mention_weights(len(table.lengths), earliness)
    counts = table.by_term(table.counts * (weights * relevance)[table.sentences])
    if candidates.is_list and not candidates.document.is_slides:  # It repeats formulas, as "A resolution approving".
        counts **= 0.5
    if candidates.is_talk and not candidates.request:
        counts *= after_articles(table)
    rates = words * counts / (counts.sum() or 1)
    if candidates.is_speech or candidates.is_thread:  # Only a chat's summary is about its speakers.
        speakers = " ".join({turn.speaker for turn in candidates.turns}) * (candidates.is_talk or candidates.is_thread)
        rates[table.terms_of(speech.SMALL_TALK.union(candidates.language.words(speakers)))] = 0
    if candidates.request:
        rates[table.terms_of(candidates.language.filler_words)] = 0
    if focus := candidates.request.focus:  # An answer repeats the question's words, and reports what was said.
        rates[table.terms_of(_DIRECT_SPEECH if candidates.language.code == "en" else ())] = 0
        rates[table.terms_of(set(candidates.language.for_text(focus).subject_words(focus)))] += 0.4
    if named := _titles(candidates):  # The title's words share a bonus, as if there were at least four of them.
        counts = table.by_term(np.isin(table.sentences, named)) * table.is_content
        rates += 0.08 * rates.sum() * counts / max(counts.sum(), 4)
    return rates


def _costs(candidates: Candidates, letters_share: float) -> np.ndarray:
    """Return each sentence's length, in words of the document's mean length."""
    words = candidates.term_counts.lengths
    if not letters_share:
        return words
    letters = np.array([end - start for start, end in candidates.spans])
    return words + letters_share * (letters * words.sum() / letters.sum() - words)


def _priors(candidates: Candidates, decay: float) -> np.ndarray:
    """Return a factor that is lower for later sentences, and for headings and other fragments."""
    is_closed = candidates.language.ends_sentence if candidates.outline else candidates.language.is_closed
    whole = np.array(list(map(is_closed, candidates.sentences))) & (candidates.term_counts.lengths >= 4)
    whole |= candidates.is_list or candidates.is_speech
    places = np.cumsum(whole) - whole
    return (1 + places) ** -decay * np.where(whole, 1, 0.25)


def _titles(candidates: Candidates) -> list[int]:
    """Return the sentences that name the subject: the title, or else a heading at the very start."""
    if not candidates.outline:
        return []
    roles = [candidates.outline.roles[origin] for origin in candidates.origins[:_TITLE_SENTENCES]]
    return [index for index, role in enumerate(roles) if role == "title"] or [0] * (roles[0] == "heading")

"""The default method, which needs no training."""

import re
from bisect import insort
from collections.abc import Callable, Sequence
from itertools import compress, count, islice, pairwise
from operator import mul
from typing import Any, NamedTuple

import numpy as np

from summkit.config import NonNegative
from summkit.summarizer import Length, Ranker
from summkit.summarizer.model import Traits
from summkit.summarizer.narrowing import with_answer, without_unrelated
from summkit.summarizer.options import DEFAULT_SENTENCES
from summkit.summarizer.ranking import Ranking
from summkit.summarizer.selection import FULL_SHARE, PATIENCE, Selection
from summkit.text import Candidates
from summkit.text.digests.search import RELEVANCE_POWER, SENTENCE_WORDS, best_sentences
from summkit.text.document import HEADINGS
from summkit.text.structure.outline import SUMMING_UP, chapters

_SUMMARY_HEADING = re.compile(rf"[\W\d]*(?:{SUMMING_UP})\W*\Z", re.IGNORECASE)
_SUMMARY_SENTENCES = 10
_SAYS_ITS_POINT = re.compile(
    r"""(?=th(?:is|e\ [a-z])|we\ |in\ |here)
    (?:(?:(?:here|in\ (?:this|the\ present)\ \w+)\ ?,?\ )?we\ (?:\w+\ )?
        (?:present|propose|report|describe|introduce|show)\b
    | (?:this|the\ present)\ (?:\S+\ ){0,2}?(?:study|paper|article|report|review|invention|disclosure|book|handbook
        |guide|manual|publication|document|post)\ (?!is\ (?:not|organi|struct))
    | the\ (?:\w+\ )?(?:aim|purpose|objective|goal)s?\ of\ (?:this|the\ present|our)\ |in\ (?:conclusion|summary)\b)""",
    re.VERBOSE | re.IGNORECASE,
)

_Gains = Callable[[np.ndarray], np.ndarray]
"""Returns what each sentence would add to those that are taken."""


class _Tuning(NamedTuple):
    sentence_decay: float
    stop_word_worth: float
    overhead_words: float
    letters_share: float  # How far a sentence's cost is in its letters, since compounds differ much in length.


# English's, like this file's other numbers, were chosen on validation and training rows of news, patents and papers.
_TUNINGS = {"en": _Tuning(0.07, 0.5, 5, 0)}
# These were chosen on the validation splits of OrangeSum, Klexikon, VCSum and Japanese Wikinews together.
_ELSEWHERE = _Tuning(0.04, 0.85, 2, 0.5)


@Ranker.register("coverage")
class Coverage(Ranker):
    """Takes the sentences that best cover the words which a summary is likely to have, and favours early ones."""

    traits = Traits(ranks=True, readable=True, reads_all_sources=True, reads_wordless=True)

    def __init__(self, *, position_weight: NonNegative = 1.0, **common: Any) -> None:
        super().__init__(**common)
        self.position_weight = position_weight

    def score(self, candidates: Candidates) -> Sequence[float]:
        return self._rank(candidates, Length()).scores

    def rank(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        """Rank by what each sentence adds to the ones before it, unless a subclass has scores of its own."""
        if type(self).score is not Coverage.score:
            return super().rank(documents, length)
        return [self._rank(candidates, length) for candidates in documents]

    def narrow(self, candidates: Candidates, length: Length) -> Candidates:
        """Keep the whole document, which it weighs by relevance, so as to know what is said outside the passages."""
        return with_answer(candidates if length.sentences else without_unrelated(candidates), length)

    def _rank(self, candidates: Candidates, length: Length) -> Ranking:
        budget = length.budget(candidates)
        room, in_words = (length.sentences or DEFAULT_SENTENCES, False) if budget is None else (budget, True)
        if len(candidates.members) > 1:
            return _digest(candidates, room, in_words)
        alone, gains_after = _gains(candidates, room if in_words else room * SENTENCE_WORDS, self.position_weight)
        if candidates.outline:
            order = _best_with_antecedents(Selection(candidates, room, in_words), alone, gains_after)
        else:
            order = _best_of_plain_text(candidates, room, in_words, alone, gains_after)
        return Ranking(order, (alone / (alone.max() or 1)).tolist())


def _gains(candidates: Candidates, words: int, position_weight: float) -> tuple[np.ndarray, _Gains]:
    """Return each sentence's worth alone in a summary of that many words, and a function for its worth after others."""
    table, tuning = candidates.term_counts, _TUNINGS.get(candidates.language.for_text("").code, _ELSEWHERE)
    relevance = np.ones(1) if candidates.relevance is None else candidates.relevance
    # A book doesn't say the most at its start, and of its thousands of sentences some are all stop words.
    earliness, stop_word_worth = (0.0, 0.0) if candidates.is_book else (position_weight, tuning.stop_word_worth)
    # The more a request tells the sentences apart, the less their places matter (set on QMSum, SQuALITY and NEWTS).
    if candidates.relevance is not None:
        earliness *= 2.5 * relevance.min() / (relevance.max() or 1)
    elif candidates.request:
        earliness *= 0.5
    rates = _rates(candidates, words, earliness, relevance)
    # If a summary's count of a term is geometric with that mean, it has a k-th copy with chance again^k.
    again = rates / (1 + rates)
    worth = (rates * np.where(table.is_content, 1, stop_word_worth))[table.terms]
    worth *= 1 - again[table.terms] ** table.counts
    priors = _priors(candidates, tuning.sentence_decay * earliness)
    merit = priors * relevance**RELEVANCE_POWER / (_costs(candidates, tuning.letters_share) + tuning.overhead_words)
    content = table.is_content[table.terms]
    content_words = np.maximum(table.by_sentence(content), 1)
    if candidates.outline:  # With fewer than five distinct content words, a sentence is mostly a filler.
        merit *= _emphasis(candidates) ** min(position_weight, 1) * np.minimum(content_words / 5, 1)

    def after(taken: np.ndarray) -> np.ndarray:
        covered = table.by_term(table.counts * taken[table.sentences])
        new = table.by_sentence(content & (covered == 0)[table.terms]) / content_words
        left = np.power(again, covered, out=np.ones(len(again)), where=covered > 0)
        # A sentence counts as a repeat to the degree that less than a fifth of its content words is new.
        return merit * table.by_sentence(worth * left[table.terms]) * (new / 0.2).clip(0.01, 1)

    return merit * table.by_sentence(worth), after


def _digest(pool: Candidates, room: int, in_words: bool) -> Ranking:
    choice = best_sentences(pool, room, in_words)
    order = list(dict.fromkeys([*choice.picks, *np.argsort(-choice.scores, kind="stable").tolist()]))
    scores = choice.scores.tolist()
    return Ranking(order, scores, len(choice.picks), is_final=True) if choice.picks else Ranking(order, scores)


def _best_of_plain_text(
    candidates: Candidates, room: int, in_words: bool, gains: np.ndarray, after: _Gains
) -> list[int]:
    costs = np.array([candidates.word_count(index) if in_words else 1 for index in range(len(gains))])
    seen: dict[str, int] = {}
    fresh = np.array([seen.setdefault(" ".join(s.lower().split()), n) == n for n, s in enumerate(candidates.sentences)])
    taken, order = np.zeros(len(gains), dtype=bool), list[int]()
    while len(fitting := np.flatnonzero(fresh & ~taken & (costs <= room))):
        best = fitting[np.argsort(-gains[fitting], kind="stable")[: _picks_at_once(order)]]
        best = best[costs[best].cumsum() <= room]
        taken[best], room = True, room - costs[best].sum()
        order += best.tolist()
        gains = after(taken)
    rest = np.lexsort((-gains, ~fresh))
    return order + rest[~taken[rest]].tolist()


def _best_with_antecedents(selection: Selection, gains: np.ndarray, after: _Gains) -> list[int]:
    """Pick greedily. A sentence is worth the mean of itself and the antecedents that it brings along."""
    taken = np.zeros(len(gains), dtype=bool)
    least = (1 - FULL_SHARE) * selection.limit if selection.in_words else 0
    if selection.picks:
        taken[selection.picks] = True
        gains = after(taken)
    while selection.room > least:
        before, bundles = len(selection.picks), list[tuple[float, int, list[int]]]()
        wanted = _picks_at_once(selection.picks)
        ranked = (-gains).argsort(kind="stable")
        for index in ranked[~taken[ranked]][: PATIENCE + wanted].tolist():
            if len(bundles) >= wanted and gains[index] <= -bundles[wanted - 1][0]:
                break
            if len(bundle := selection.bundle(index)) == 1:
                insort(bundles, (-gains[index], index, bundle))
            elif bundle:
                costs = list(map(selection.cost, bundle))
                insort(bundles, (-sum(map(mul, gains[bundle].tolist(), costs)) / sum(costs), index, bundle))
        for place, (_, index, bundle) in enumerate(bundles[:wanted]):
            selection.add(selection.bundle(index) if place else bundle)
        if len(selection.picks) == before:
            break
        taken[selection.picks[before:]] = True
        gains = after(taken) if selection.room > least else gains
    rest = np.argsort(-gains, kind="stable")
    return selection.picks + rest[~taken[rest]].tolist()


def _picks_at_once(picks: Sequence[int]) -> int:
    """Return one at first and then a share of the picks so far, which keeps long summaries cheap."""
    return 1 + len(picks) // 32 * 8


def _rates(candidates: Candidates, words: int, earliness: float, relevance: np.ndarray) -> np.ndarray:
    """Return how often a summary of this many words is expected to have each term."""
    table = candidates.term_counts
    weights = (1 + np.arange(len(table.lengths)) / 28) ** (-0.5 * earliness)  # Past the opening, mentions count less.
    counts = table.by_term(table.counts * (weights * relevance)[table.sentences])
    rates = words * counts / (counts.sum() or 1)
    if candidates.request:
        rates[table.terms_of(candidates.language.filler_words)] = 0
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
    places = np.cumsum(whole) - whole
    return (1 + places) ** -decay * np.where(whole, 1, 0.25)


def _emphasis(candidates: Candidates) -> np.ndarray:
    """Return a factor for each sentence. Writers put the point first, and a first sentence seldom needs another."""
    outline = candidates.outline
    assert outline
    factors, headings = np.ones(len(outline.roles)), []
    for index in outline.starts:
        if outline.roles[index] == "item":
            factors[index] = 0.85
        elif outline.roles[index] in HEADINGS:
            headings.append(index)
    for heading in headings:
        factors[heading + 1 : heading + 2] *= 1.05  # It opens a section.
    for heading, after in pairwise([*headings, len(factors)]):
        if heading > max(len(factors) / 4, _SUMMARY_SENTENCES):  # Only an early abstract or summary counts.
            break
        if _SUMMARY_HEADING.match(outline.sentences[heading]) and after > heading + 1:
            factors[heading + 1 : min(after, heading + 1 + _SUMMARY_SENTENCES)] *= 1.4
            break
    sentences = outline.sentences
    factors[list(compress(count(), map(_SAYS_ITS_POINT.match, sentences)))] *= 1.15
    if candidates.is_book:  # A sentence must stand alone among others from far away. Openings do that best.
        factors[[not candidates.language.may_have_verb(sentence) for sentence in sentences]] *= 0.6
        factors *= (1 + _since(headings, len(factors))) ** -0.1  # The opening of a section,
        factors *= 1 + 1 / (1 + _since(chapters(outline), len(factors)) / 8)  # of a chapter,
        factors[outline.starts] *= 1.2  # of a paragraph,
        factors[list(islice(compress(candidates.origins, candidates.eligible), 30))] *= 1.5  # and of the book.
    return factors if len(candidates.spans) == len(factors) else factors[candidates.origins]


def _since(marks: list[int], size: int) -> np.ndarray:
    """Return, for each sentence, how far back the last of the marks is."""
    places, starts = np.arange(size), np.array([0, *marks])
    return places - starts[np.searchsorted(starts, places, side="right") - 1]


def _titles(candidates: Candidates) -> list[int]:
    """Return the sentences that name the subject: the title, or else a heading at the very start."""
    if not candidates.outline:
        return []
    roles = [candidates.outline.roles[origin] for origin in candidates.origins[:_SUMMARY_SENTENCES]]
    return [index for index, role in enumerate(roles) if role == "title"] or [0] * (roles[0] == "heading")

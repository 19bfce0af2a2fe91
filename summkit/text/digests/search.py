"""Choosing the sentences of a pool that together say the most of what its documents agree on."""

from bisect import insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from summkit.text.candidates import Candidates
from summkit.text.digests.agreement import Concepts
from summkit.text.digests.word_index import WordIndex
from summkit.text.rules.dangling_references import ANY

# These were chosen on the validation clusters of Multi-News.
_OVERHEAD_WORDS = 5
_DEPTH_DECAY = 0.1
_TELLING_WORDS = 5
_REPEATED_SHARE = 0.5
_NEW_SHARE = 0.4
"""Of its content words, beside all the picks so far."""
_FILLER_SHARE = 0.4
"""Below this share of the score of the median pick, a sentence would only use up words."""

RELEVANCE_POWER = 0.7
"""Chosen on single documents: the validation splits of QMSum, SQuALITY and NEWTS."""
SENTENCE_WORDS = 25
_CANDIDATES = 150
_CANDIDATES_A_PICK = 6
_EXAMINED = 20
"""For each candidate that is wanted, at most this many sentences are looked at."""
_LONGEST_IMPROVED = 16
_SINGLE_PICKS = 64
_CANDIDATES_A_PASS = 500
_FEWEST_SHARED = 3
_COMMON = 400
"""A word that more candidates have finds no repeats. It only counts for those that rarer words have found."""


@dataclass(frozen=True)
class Choice:
    picks: list[int]
    """The best first, but each after those that it leans on."""
    scores: np.ndarray
    """For each of the pool's sentences: what it says for its length, as a share of the best one's."""


def best_sentences(pool: Candidates, room: int, in_words: bool) -> Choice:
    """`room` is in words if `in_words`, and otherwise in sentences. Nothing is picked where no whole sentence fits."""
    wanted = max(room // SENTENCE_WORDS, 1) if in_words else room
    concepts = Concepts.of(pool, room if in_words else room * SENTENCE_WORDS)
    merits = (1 + pool.depths) ** -_DEPTH_DECAY * pool.eligible
    content = np.bincount(concepts.sentences, concepts.is_content_word[concepts.numbers], concepts.size)
    merits *= np.minimum((content + 1) / (_TELLING_WORDS + 1), 1)
    if pool.relevance is not None:
        merits *= pool.relevance**RELEVANCE_POWER
    scores = merits * concepts.gains() / (pool.table.lengths + _OVERHEAD_WORDS)
    kept = _candidates(pool, scores, _CANDIDATES + _CANDIDATES_A_PICK * wanted, room if in_words else None)
    picks = _Search(pool, kept, concepts.only(kept), merits[kept], room, in_words).best() if kept else []
    return Choice([kept[pick] for pick in picks], scores / (scores.max() or 1))


def _candidates(pool: Candidates, scores: np.ndarray, count: int, words: int | None) -> list[int]:
    """The best whole sentences, with those that they lean on. Of a sentence that many have word for word, one."""
    kept, seen = set[int](), set[str]()
    best = np.argsort(-scores, kind="stable").tolist()
    for index in best if pool.answer is None else [pool.answer, *best]:
        if len(kept) >= count or len(seen) >= _EXAMINED * count:
            break
        is_new, is_answer = pool.sentences[index] not in seen, index == pool.answer
        if is_new and pool.eligible[index] and (words is None or pool.word_count(index) <= words):
            seen.add(pool.sentences[index])
            kept.update(pool.checks.with_antecedents(index) or [index] * (is_answer or pool.checks.is_usable(index)))
    return sorted(kept)


class _Draft:
    """A digest as it grows."""

    def __init__(self, concepts: Concepts, room: int) -> None:
        self.picks: list[int] = []
        self.taken = np.zeros(concepts.size, dtype=bool)
        self.covered = np.zeros(len(concepts.worth), dtype=np.int64)
        self.barred = np.zeros(concepts.size, dtype=bool)
        self.mentioned: set[str] = set()
        self.room = room
        self.value = 0.0


class _Search:
    """Sentences go by their places among the candidates, which are `kept`."""

    def __init__(
        self, pool: Candidates, kept: Sequence[int], concepts: Concepts, merits: np.ndarray, room: int, in_words: bool
    ) -> None:
        self.pool = pool
        self.kept = kept
        self.concepts = concepts
        self.merits = merits
        self.room = room
        self.in_words = in_words
        self.places = {index: place for place, index in enumerate(kept)}
        self.words = np.array(list(map(pool.word_count, kept)))
        self.costs = self.words if in_words else np.ones(len(kept), dtype=int)
        self.scores = merits * concepts.gains() / (self.words + _OVERHEAD_WORDS)
        self.starts = concepts.sentences.searchsorted(np.arange(len(kept) + 1))
        self.answer = self.places.get(pool.answer) if pool.answer is not None else None

    def best(self) -> list[int]:
        """A short digest is then filled again without each sentence in turn, which also uses up its last words."""
        best, settled = self._filled(()), 0
        while self.in_words and settled < len(best.picks) <= _LONGEST_IMPROVED:
            out, settled = best.picks[settled], settled + 1
            other = self._filled((pick for pick in best.picks if pick != out), out)
            if other.value > best.value + 1e-9:
                best, settled = other, 0
        return best.picks

    def _filled(self, start: Iterable[int], without: int | None = None) -> _Draft:
        draft = _Draft(self.concepts, self.room)
        if self.answer is not None:  # It is wanted even without what it leans on.
            self._add(draft, self._bundle(draft, self.answer) or [self.answer])
        if without is not None:
            draft.barred[without] = True
        for pick in start:
            self._add(draft, self._bundle(draft, pick))
        while self._grow(draft):
            pass
        return draft

    def _grow(self, draft: _Draft) -> bool:
        """Add what says the most for its length. A long digest takes several at a time, which keeps it cheap."""
        gains, before = self.merits * self.concepts.gains(draft.covered), len(draft.picks)
        rates = gains / (self.words + _OVERHEAD_WORDS)
        fitting = np.flatnonzero(~draft.barred & (self.costs <= draft.room) & self._worth_adding(draft))
        wanted, found = (
            1 + max(before // _SINGLE_PICKS * 8, len(rates) // _CANDIDATES_A_PASS),
            list[tuple[float, int]](),
        )
        for place in fitting[np.argsort(-rates[fitting], kind="stable")].tolist():
            if len(found) >= wanted and rates[place] <= -found[wanted - 1][0]:
                break
            if bundle := self._bundle(draft, place):
                insort(found, (-gains[bundle].sum() / (self.words[bundle] + _OVERHEAD_WORDS).sum(), place))
        for _, place in found[:wanted]:
            self._add(draft, self._bundle(draft, place))
        return len(draft.picks) > before

    def _worth_adding(self, draft: _Draft) -> np.ndarray:
        """A digest of many sentences has most words somewhere, and yet has not said all."""
        concepts, sizes = self.concepts, self._content_words.sizes
        if not 0 < len(draft.picks) <= _LONGEST_IMPROVED:
            return np.ones(len(sizes), dtype=bool)
        new = np.bincount(
            concepts.sentences, (concepts.is_content_word & (draft.covered == 0))[concepts.numbers], len(sizes)
        )
        least = _FILLER_SHARE * np.median(self.scores[draft.picks]) * self.in_words
        return (new >= _NEW_SHARE * sizes) & (self.scores >= least)

    def _bundle(self, draft: _Draft, place: int) -> list[int]:
        """The sentences that come in with this one, itself last. None do if it can't come in."""
        need = self.pool.checks.antecedent(self.kept[place])
        bundle = [place]
        if need is not None and need not in draft.mentioned:
            chain = [self.places.get(index) for index in self.pool.checks.with_antecedents(self.kept[place]) or [-1]]
            bundle = [each for each in chain if each is not None and not draft.taken[each]]
            if None in chain:
                return []
        return bundle if not draft.barred[bundle].any() and self.costs[bundle].sum() <= draft.room else []

    def _add(self, draft: _Draft, bundle: Sequence[int]) -> None:
        concepts = self.concepts
        for place in bundle:
            entries = slice(self.starts[place], self.starts[place + 1])
            numbers, counts = concepts.numbers[entries], concepts.counts[entries]
            again = concepts.again[numbers]
            gain = (concepts.worth[numbers] * again ** draft.covered[numbers] * (1 - again**counts)).sum()
            draft.value += self.merits[place] * gain
            draft.covered[numbers] += counts
            draft.barred[place] = draft.taken[place] = True
            draft.barred[self._repeats(numbers[concepts.is_content_word[numbers]])] = True
            if self.pool.checks.antecedent(self.kept[place]) is None:
                draft.mentioned |= {ANY, *self.pool.checks.content_words(self.kept[place])}
            draft.room -= self.costs[place]
            draft.picks.append(place)

    def _repeats(self, words: np.ndarray) -> np.ndarray:
        """The sentences that say little but those content words, or say them all with little more."""
        having, sizes = self._content_words.sentences_with(words), self._content_words.sizes
        found, shared = self._content_words.tally([each for each in having if len(each) <= _COMMON])
        for common in (each for each in having if len(each) > _COMMON):
            shared += common.take(common.searchsorted(found), mode="clip") == found
        fewer, more = np.minimum(sizes[found], len(words)), np.maximum(sizes[found], len(words))
        return found[
            shared >= np.maximum(_REPEATED_SHARE * np.maximum(fewer, more / 2), fewer.clip(max=_FEWEST_SHARED))
        ]

    @cached_property
    def _content_words(self) -> WordIndex:
        concepts = self.concepts
        entries = np.flatnonzero(concepts.is_content_word[concepts.numbers])
        return WordIndex(concepts.sentences[entries], concepts.numbers[entries], concepts.size, len(concepts.worth))

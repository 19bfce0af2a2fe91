"""Choosing the sentences of a pool that together say the most of what its documents agree on."""

from bisect import insort
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from summkit.text.candidates import Candidates
from summkit.text.digests.agreement import Concepts
from summkit.text.rules.dangling_references import ANY
from summkit.text.term_counts import WordIndex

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
    """The best first, but each after its antecedents."""
    scores: np.ndarray
    """For each of the pool's sentences: what it says for its length, as a share of the best one's."""


def best_sentences(pool: Candidates, room: int, in_words: bool) -> Choice:
    """Choose a digest. `room` is in words if `in_words`, and otherwise in sentences. It may choose nothing."""
    wanted = max(room // SENTENCE_WORDS, 1) if in_words else room
    concepts = Concepts.of(pool, room if in_words else room * SENTENCE_WORDS)
    merits = (1 + pool.depths) ** -_DEPTH_DECAY * pool.eligible
    content = np.bincount(concepts.sentences, concepts.is_content_word[concepts.numbers], concepts.size)
    merits *= np.minimum((content + 1) / (_TELLING_WORDS + 1), 1)
    if pool.relevance is not None:
        merits *= pool.relevance**RELEVANCE_POWER
    scores = merits * concepts.gains() / (pool.term_counts.lengths + _OVERHEAD_WORDS)
    kept = _candidates(pool, scores, _CANDIDATES + _CANDIDATES_A_PICK * wanted, room if in_words else None)
    picks = _Search(pool, kept, concepts.only(kept), merits[kept], room, in_words).best() if kept else []
    return Choice([kept[pick] for pick in picks], scores / (scores.max() or 1))


def _candidates(pool: Candidates, scores: np.ndarray, count: int, words: int | None) -> list[int]:
    """Return the best whole sentences with their antecedents, and only one copy of each."""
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


class _Digest:
    """A digest as it grows."""

    def __init__(self, concepts: Concepts, room: int) -> None:
        self.picks: list[int] = []
        self.taken = np.zeros(concepts.size, dtype=bool)
        self.covered = np.zeros(len(concepts.worth), dtype=np.int64)
        self.barred = np.zeros(concepts.size, dtype=bool)
        self.mentioned: set[str] = set()
        self.room = room
        self.value = 0.0


@dataclass
class _Search:
    """The search for a digest. It numbers sentences by their places in `kept`."""

    pool: Candidates
    kept: Sequence[int]
    concepts: Concepts
    merits: np.ndarray
    room: int
    in_words: bool

    def __post_init__(self) -> None:
        pool, kept, concepts = self.pool, self.kept, self.concepts
        self.places = {index: place for place, index in enumerate(kept)}
        self.words = np.array(list(map(pool.word_count, kept)))
        self.costs = self.words if self.in_words else np.ones(len(kept), dtype=int)
        self.scores = self.merits * concepts.gains() / (self.words + _OVERHEAD_WORDS)
        self.starts = concepts.sentences.searchsorted(np.arange(len(kept) + 1))
        self.answer = self.places.get(pool.answer) if pool.answer is not None else None

    def best(self) -> list[int]:
        """Fill a digest greedily. A short one is then refilled without each sentence in turn, to find a better."""
        best, settled = self._filled(()), 0
        while self.in_words and settled < len(best.picks) <= _LONGEST_IMPROVED:
            out, settled = best.picks[settled], settled + 1
            other = self._filled((pick for pick in best.picks if pick != out), out)
            if other.value > best.value + 1e-9:
                best, settled = other, 0
        return best.picks

    def _filled(self, start: Iterable[int], without: int | None = None) -> _Digest:
        digest = _Digest(self.concepts, self.room)
        if self.answer is not None:  # It is wanted even without its antecedents.
            self._add(digest, self._bundle(digest, self.answer) or [self.answer])
        if without is not None:
            digest.barred[without] = True
        for pick in start:
            self._add(digest, self._bundle(digest, pick))
        while self._grow(digest):
            pass
        return digest

    def _grow(self, digest: _Digest) -> bool:
        """Add what says the most for its length. A long digest takes several at a time, which keeps it cheap."""
        gains, before = self.merits * self.concepts.gains(digest.covered), len(digest.picks)
        rates = gains / (self.words + _OVERHEAD_WORDS)
        fitting = np.flatnonzero(~digest.barred & (self.costs <= digest.room) & self._worth_adding(digest))
        wanted = 1 + max(before // _SINGLE_PICKS * 8, len(rates) // _CANDIDATES_A_PASS)
        found: list[tuple[float, int]] = []
        for place in fitting[np.argsort(-rates[fitting], kind="stable")].tolist():
            if len(found) >= wanted and rates[place] <= -found[wanted - 1][0]:
                break
            if bundle := self._bundle(digest, place):
                insort(found, (-gains[bundle].sum() / (self.words[bundle] + _OVERHEAD_WORDS).sum(), place))
        for _, place in found[:wanted]:
            self._add(digest, self._bundle(digest, place))
        return len(digest.picks) > before

    def _worth_adding(self, digest: _Digest) -> np.ndarray:
        """Mark the sentences that add enough new words. In a long digest, which has most words, all count."""
        concepts, sizes = self.concepts, self._content_words.sizes
        if not 0 < len(digest.picks) <= _LONGEST_IMPROVED:
            return np.ones(len(sizes), dtype=bool)
        is_new = concepts.is_content_word & (digest.covered == 0)
        new = np.bincount(concepts.sentences, is_new[concepts.numbers], len(sizes))
        least = _FILLER_SHARE * np.median(self.scores[digest.picks]) * self.in_words
        return (new >= _NEW_SHARE * sizes) & (self.scores >= least)

    def _bundle(self, digest: _Digest, place: int) -> list[int]:
        """Return the sentence after the antecedents that it brings along, or nothing if it can't be added."""
        need = self.pool.checks.antecedent(self.kept[place])
        bundle = [place]
        if need is not None and need not in digest.mentioned:
            chain = [self.places.get(index) for index in self.pool.checks.with_antecedents(self.kept[place]) or [-1]]
            bundle = [each for each in chain if each is not None and not digest.taken[each]]
            if None in chain:
                return []
        return bundle if not digest.barred[bundle].any() and self.costs[bundle].sum() <= digest.room else []

    def _add(self, digest: _Digest, bundle: Sequence[int]) -> None:
        concepts = self.concepts
        for place in bundle:
            entries = slice(self.starts[place], self.starts[place + 1])
            numbers, counts = concepts.numbers[entries], concepts.counts[entries]
            again = concepts.again[numbers]
            gain = (concepts.worth[numbers] * again ** digest.covered[numbers] * (1 - again**counts)).sum()
            digest.value += self.merits[place] * gain
            digest.covered[numbers] += counts
            digest.barred[place] = digest.taken[place] = True
            digest.barred[self._repeats(numbers[concepts.is_content_word[numbers]])] = True
            if self.pool.checks.antecedent(self.kept[place]) is None:
                digest.mentioned |= {ANY, *self.pool.checks.content_words(self.kept[place])}
            digest.room -= self.costs[place]
            digest.picks.append(place)

    def _repeats(self, words: np.ndarray) -> np.ndarray:
        """Find the sentences that say little but those content words, or say them all with little more."""
        having, sizes = self._content_words.sentences_with(words), self._content_words.sizes
        found, shared = self._content_words.tally([each for each in having if len(each) <= _COMMON])
        for common in (each for each in having if len(each) > _COMMON):
            shared += common.take(common.searchsorted(found), mode="clip") == found
        fewer, more = np.minimum(sizes[found], len(words)), np.maximum(sizes[found], len(words))
        least = np.maximum(_REPEATED_SHARE * np.maximum(fewer, more / 2), fewer.clip(max=_FEWEST_SHARED))
        return found[shared >= least]

    @cached_property
    def _content_words(self) -> WordIndex:
        concepts = self.concepts
        entries = np.flatnonzero(concepts.is_content_word[concepts.numbers])
        return WordIndex(concepts.sentences[entries], concepts.numbers[entries], concepts.size, len(concepts.worth))

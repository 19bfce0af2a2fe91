"""Choosing sentences that read as a passage: whole, with those that they lean on, and none said twice."""

from collections.abc import Iterator, Sequence
from itertools import accumulate

from summkit.text.blocks import Structured
from summkit.text.body import Body
from summkit.text.digests.pool import Pool
from summkit.text.rules.completeness import Grade
from summkit.text.rules.dangling_references import ANY

# Past this share of a word budget, only fragments would still fit.
FULL_SHARE = 0.85

PATIENCE = 2000
"""After this many sentences in a row that can't come in, the rest are not examined."""

_COMPARED = 40
"""A new sentence is compared with at most this many picks, which keeps very long extracts cheap."""
_SENTENCE_WORDS = 30
_MOST_PARTS = 50


class Passage:
    """An extract as it grows. `room` is in words if `in_words`, and otherwise in sentences."""

    def __init__(self, body: Body, room: int, in_words: bool) -> None:
        self.body = body
        self.limit = self.room = room
        self.in_words = in_words
        self.picks: list[int] = []
        self.taken: set[int] = set()
        self.sizes: dict[int, int] = {}
        self.mentions: dict[str, int] = {}
        self.mentioned = 0
        if (answer := body.answer) is not None:  # It is wanted even without what it leans on.
            alone = body.grade(answer) != Grade.BROKEN and self.cost(answer) <= room
            self.add(self.bundle(answer) or [answer] * alone)

    def cost(self, index: int) -> int:
        if self.in_words and index not in self.sizes:
            self.sizes[index] = self.body._size(index)
        return self.sizes[index] if self.in_words else 1

    def bundle(self, index: int) -> list[int]:
        """The sentences that come in with this one, itself last. None do if it can't come in."""
        if index in self.taken or self.cost(index) > self.room or not self.body.stands(index):
            return []
        need = self.body.needs(index)
        supported = self._mentions().get(need, index) < index if need else self.body.is_supported(index, self.taken)
        new = [index] if supported else [each for each in self.body.chain(index) or () if each not in self.taken]
        return new if sum(map(self.cost, new)) <= self.room and not any(map(self.is_repeat, new)) else []

    def is_repeat(self, index: int) -> bool:
        return bool(self.picks and self.body.repeats(index, self.picks[-_COMPARED:]))

    def has_new_number(self, index: int) -> bool:
        """Then it says something, however like another it is."""
        return any(not word.isalpha() and word not in self._mentions() for word in self.body.content(index))

    def add(self, sentences: Sequence[int]) -> None:
        self.picks += sentences
        self.taken.update(sentences)
        self.room -= sum(map(self.cost, sentences))

    def _mentions(self) -> dict[str, int]:
        """For each word, the earliest pick that has it."""
        for index in self.picks[self.mentioned :]:
            for word in (ANY, *self.body.content(index)):
                if self.mentions.setdefault(word, index) > index:
                    self.mentions[word] = index
        self.mentioned = len(self.picks)
        return self.mentions


def choose(body: Body, order: Sequence[int], count: int, budget: int | None, exact: bool) -> list[int]:
    """The best of `order`: `count` sentences, or else `budget` words. Empty if nothing but halves would fit.

    Only to reach an `exact` count does it take phrases, and repeats unless it is a digest.
    """
    passage = Passage(body, count if budget is None else budget, budget is not None)
    order = [index for index in order if body.candidates[index]]
    roomy = budget is not None and _all_fits(passage, order)
    spare = 0 if budget is None or roomy else (1 - FULL_SHARE) * budget + 1e-9
    if body.is_book:
        _take_from_each_part(passage, order)
    # One that leans may fit on the second round, when its neighbour is in.
    for again in (False, True):
        misses = 0
        for index in sorted(order) if again else order:
            if passage.room <= spare:
                return passage.picks
            if bundle := passage.bundle(index):
                passage.add(bundle)
            if (misses := 0 if bundle else misses + (index not in passage.taken)) == PATIENCE:
                break
    if budget is not None and passage.room < budget / 2 and not roomy:
        return passage.picks
    phrases = exact or (roomy and not isinstance(body.text, Structured))
    for index in _last_resorts(passage, order, phrases, exact and not isinstance(body, Pool)):
        if passage.cost(index) <= passage.room:
            passage.add([index])
        if passage.room <= spare:
            break
    return passage.picks


def _all_fits(passage: Passage, order: Sequence[int]) -> bool:
    return all(total <= passage.room for total in accumulate(map(passage.cost, order)))


def _last_resorts(passage: Passage, order: Sequence[int], phrases: bool, repeats: bool) -> Iterator[int]:
    """Sentences that lean on what can't be had, then phrases, then repeats."""
    for least, new in ((Grade.WHOLE, True), (Grade.LOOSE, True), (Grade.LOOSE, False)):
        if (least == Grade.LOOSE and passage.picks and not phrases) or not (new or repeats):
            return
        for index in order[: PATIENCE + passage.limit]:
            sound = index not in passage.taken and passage.body.grade(index) >= least
            if sound and (not new or passage.has_new_number(index) or not passage.is_repeat(index)):
                yield index


def _take_from_each_part(passage: Passage, order: Sequence[int]) -> None:
    """Cut a book into as many equal parts as its summary has sentences, and give each its share of the room."""
    parts = min(max(passage.limit // _SENTENCE_WORDS, 3) if passage.in_words else passage.limit, _MOST_PARTS)
    places = {index: place for place, index in enumerate(sorted(order))}
    ranked: list[list[int]] = [[] for _ in range(parts)]
    for index in order:
        ranked[places[index] * parts // len(order)].append(index)
    for number, part in enumerate(ranked):
        left = passage.limit * (parts - 1 - number) // parts
        for index in part[:PATIENCE]:
            new = passage.bundle(index)
            if new and passage.room - sum(map(passage.cost, new)) >= left:
                passage.add(new)
                if passage.room - left < (_SENTENCE_WORDS / 2 if passage.in_words else 1):
                    break

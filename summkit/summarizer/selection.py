"""Selecting the best sentences of a ranking that fit a length, so that they read as a passage."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from summkit.summarizer.options import DEFAULT_SENTENCES, Length
from summkit.summarizer.summary import Summary, cut_to, quoted
from summkit.text import Candidates
from summkit.text.rules.completeness import Grade
from summkit.text.rules.dangling_references import ANY

FULL_SHARE = 0.85
"""Past this share of a word budget, only fragments would still fit."""
PATIENCE = 2000
"""After this many sentences in a row that can't be added, the rest are not examined."""

_COMPARED = 40
"""A new sentence is compared with at most this many picks, which keeps very long extracts cheap."""
_WORDS_A_PART = 30
_MOST_PARTS = 50


@dataclass(frozen=True)
class Ranking:
    """A model's verdict on one document's sentences.

    Attributes:
        order: Every sentence's number, the best first.
        scores: Each sentence's score, in the document's order.
        count: How many sentences to take when the user sets no length.
        warnings: Anything that the reader should know.
        is_final: Whether the first `count` sentences were chosen for the length already.
    """

    order: Sequence[int]
    scores: Sequence[float]
    count: int = DEFAULT_SENTENCES
    warnings: Sequence[str] = ()
    is_final: bool = False


def extract(candidates: Candidates, ranking: Ranking, length: Length, source: Candidates | None = None) -> Summary:
    """Take the best sentences within `length`, and put them in the document's order.

    If the candidates are a writer's draft, a ratio is a share of their `source`.
    """
    budget, count, answer = length.budget(source or candidates), length.sentences or ranking.count, candidates.answer
    if length.words and answer is not None and candidates.word_count(answer) > length.words:
        return _cut(candidates, answer, ranking, length.words, "sentence on the subject")
    order = ranking.order
    chosen = list(order[: ranking.count]) if ranking.is_final else []
    chosen = chosen or choose(candidates, order, count, budget, exact=bool(length.sentences))
    if answer is not None and answer not in chosen:  # A ratio gives a whole sentence.
        chosen = [answer]
    if not chosen:
        order = candidates.without_fragments(order)
        chosen = list(order[:count]) if budget is None else _fill(candidates, order, budget)
    if budget is not None and _only_headings(candidates, chosen, budget):
        best = next((index for index in order if candidates.word_count(index) > budget), None)
        if best is not None and length.words:
            return _cut(candidates, best, ranking, length.words)
        chosen = chosen if best is None else [best]
    sentences = [quoted(candidates, index, ranking.scores[index]) for index in sorted(chosen)]
    return Summary(sentences, list(ranking.warnings), ranking.scores)


def choose(candidates: Candidates, order: Sequence[int], count: int, budget: int | None, exact: bool) -> list[int]:
    """Pick `count` sentences, or else `budget` words, that are whole, have their antecedents and repeat nothing.

    Only to reach an `exact` count does it take phrases and repeats. It picks nothing if only fragments would fit,
    or if the text is taken as it is and so has no outline.
    """
    if not candidates.outline:
        return []
    selection = Selection(candidates, count if budget is None else budget, budget is not None)
    order = [index for index in order if candidates.eligible[index]]
    all_fits = budget is not None and all(total <= selection.room for total in accumulate(map(selection.cost, order)))
    spare = 0 if budget is None or all_fits else (1 - FULL_SHARE) * budget + 1e-9
    if candidates.is_book:
        _take_from_each_part(selection, order)
    for indexes in (order, sorted(order)):  # On the second round, a sentence may fit because its antecedent is in.
        misses = 0
        for index in indexes:
            if selection.room <= spare:
                return selection.picks
            if bundle := selection.bundle(index):
                selection.add(bundle)
            if (misses := 0 if bundle else misses + (index not in selection.taken)) == PATIENCE:
                break
    if budget is not None and selection.room < budget / 2 and not all_fits:
        return selection.picks
    phrases = exact or (all_fits and not candidates.document.blocks)
    for index in _last_resorts(selection, order, phrases, repeats=exact and not candidates.members):
        if selection.cost(index) <= selection.room:
            selection.add([index])
        if selection.room <= spare:
            break
    return selection.picks


class Selection:
    """An extract as it grows. `room` is in words if `in_words`, and otherwise in sentences."""

    def __init__(self, candidates: Candidates, room: int, in_words: bool) -> None:
        self.candidates, self.checks, self.in_words = candidates, candidates.checks, in_words
        self.limit = self.room = room
        self.picks: list[int] = []
        self.taken: set[int] = set()
        self._sizes: dict[int, int] = {}
        self._first_with: dict[str, int] = {}
        self._indexed = 0
        for index in candidates.answers:  # They are wanted even without their antecedents.
            fits = index not in self.taken and self.cost(index) <= self.room and not self.is_repeat(index)
            self.add(self.bundle(index) or [index] * (fits and self.checks.grade(index) != Grade.BROKEN))

    def cost(self, index: int) -> int:
        if self.in_words and index not in self._sizes:
            self._sizes[index] = self.candidates.word_count(index)
        return self._sizes[index] if self.in_words else 1

    def bundle(self, index: int) -> list[int]:
        """Return the sentence after the antecedents that it brings along, or nothing if it can't be added."""
        if index in self.taken or self.cost(index) > self.room or not self.checks.is_usable(index):
            return []
        word = self.checks.antecedent(index)
        alone = self._mentions().get(word, index) < index if word else self.checks.has_antecedent_in(index, self.taken)
        new = [index] if alone else [n for n in self.checks.with_antecedents(index) or () if n not in self.taken]
        return new if sum(map(self.cost, new)) <= self.room and not any(map(self.is_repeat, new)) else []

    def is_repeat(self, index: int) -> bool:
        return bool(self.picks and self.checks.repeats(index, self.picks[-_COMPARED:]))

    def has_new_number(self, index: int) -> bool:
        return any(not word.isalpha() and word not in self._mentions() for word in self.checks.content_words(index))

    def add(self, sentences: Sequence[int]) -> None:
        self.picks += sentences
        self.taken.update(sentences)
        self.room -= sum(map(self.cost, sentences))

    def _mentions(self) -> dict[str, int]:
        """Return, for each word, the earliest pick that has it."""
        for index in self.picks[self._indexed :]:
            for word in (ANY, *self.checks.content_words(index)):
                if self._first_with.setdefault(word, index) > index:
                    self._first_with[word] = index
        self._indexed = len(self.picks)
        return self._first_with


def _last_resorts(selection: Selection, order: Sequence[int], phrases: bool, repeats: bool) -> Iterator[int]:
    """Yield sentences whose antecedents can't be had, then phrases, then repeats."""
    for least, new in ((Grade.WHOLE, True), (Grade.LOOSE, True), (Grade.LOOSE, False)):
        if (least == Grade.LOOSE and selection.picks and not phrases) or not (new or repeats):
            return
        for index in order[: PATIENCE + selection.limit]:
            sound = index not in selection.taken and selection.checks.grade(index) >= least
            if sound and (not new or selection.has_new_number(index) or not selection.is_repeat(index)):
                yield index


def _take_from_each_part(selection: Selection, order: Sequence[int]) -> None:
    """Cut a book into as many equal parts as its summary has sentences, and give each its share of the room."""
    parts = min(max(selection.limit // _WORDS_A_PART, 3) if selection.in_words else selection.limit, _MOST_PARTS)
    places = {index: place for place, index in enumerate(sorted(order))}
    ranked: list[list[int]] = [[] for _ in range(parts)]
    for index in order:
        ranked[places[index] * parts // len(order)].append(index)
    for number, part in enumerate(ranked):
        left = selection.limit * (parts - 1 - number) // parts
        for index in part[:PATIENCE] if selection.room > left else ():
            new = selection.bundle(index)
            if new and selection.room - sum(map(selection.cost, new)) >= left:
                selection.add(new)
                if selection.room - left < (_WORDS_A_PART / 2 if selection.in_words else 1):
                    break


def _fill(candidates: Candidates, order: Sequence[int], budget: int) -> list[int]:
    """Take sentences in rank order, skipping any that would pass the budget, until it is nearly full."""
    sizes = {index: candidates.word_count(index) for index in order}
    if sum(sizes.values()) <= budget:
        return list(order)
    chosen, used = [], 0
    for index in order:
        if used + sizes[index] <= budget:
            chosen.append(index)
            if (used := used + sizes[index]) >= FULL_SHARE * budget:
                break
    return chosen


def _only_headings(candidates: Candidates, chosen: Sequence[int], budget: int) -> bool:
    """Tell whether nothing fitted, or so little that a longer sentence would serve better."""
    closed = any(candidates.language.is_closed(candidates.sentences[index]) for index in chosen)
    return not closed and sum(map(candidates.word_count, chosen)) <= budget / 2


def _cut(candidates: Candidates, index: int, ranking: Ranking, words: int, kind: str = "sentence") -> Summary:
    piece = cut_to(quoted(candidates, index, ranking.scores[index]), words, candidates)
    warning = f"No {kind} fits in {words} words, so the best one was cut from {candidates.word_count(index)}."
    return Summary([piece], [*ranking.warnings, warning], ranking.scores)

"""An abstract of a given length: which parts to write, and how to join them."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from summkit.summarizer import Length, Summary
from summkit.summarizer.summary import WROTE_NOTHING, total_usage
from summkit.summarizer.writing.dividing import best_sentences, divided, spread_order
from summkit.summarizer.writing.drafts import Draft, Job
from summkit.summarizer.writing.finishing import assemble, polished, whole_sentences
from summkit.summarizer.writing.selecting import Selector, describe_reading
from summkit.text import Document
from summkit.text.evidence import Evidence, gist, is_repeat
from summkit.text.rules.dangling_references import need_of
from summkit.text.rules.facts import Facts, facts_of
from summkit.text.rules.foreign_facts import ForeignFacts

_MOST_OF_SOURCE = 0.8
"""To reach more than this share of its source's length, an abstract would have to copy or to invent."""
_REACHED = 0.8
_SENTENCE_WORDS = 12
_ROUNDS = 4
_ONE_DRAFT = 1.4
"""Up to this many times the writer's usual length, one draft of the whole document comes first."""
_SPARE = 1.1
_FEWEST_READ = 40
_KNOWN_SHARE = 0.5
"""With fewer of its content words in the document, a part's sentence is a stock phrase or an invention."""
_COMPARED = 40
_UNUSABLE = f"{WROTE_NOTHING} that is about the document, so these are its own sentences."


@dataclass(frozen=True)
class Habits:
    """Of a writer, in words."""

    writes: int
    """In one draft."""
    reads: int
    """For one draft, at most."""
    compression: float
    """How many it should be given for each that it writes."""


@dataclass(frozen=True)
class _Written:
    text: str
    place: tuple[int, int, int]
    """In the abstract: its part's middle sentence, its draft's number, and its own in the draft."""
    urgency: tuple[int, int]
    """Its round, and the rank of its source. The lowest are kept first."""
    words: set[str]


class Plan:
    """One document's abstract as it grows. Each round writes on what the earlier ones have left unsaid."""

    def __init__(self, document: Document, length: Length, habits: Habits, selector: Selector | None) -> None:
        self.document = document
        self.language = document.language
        self.length = length
        self.habits = habits
        self.selector = selector
        self.size = sum(self.language._length(sentence) for sentence in document.sentences)
        self.budget = length._budget(document)
        self.target = None if self.budget is None else max(min(self.budget, int(_MOST_OF_SOURCE * self.size)), 1)
        self.rounds = 0
        self.drafts: list[Draft] = []
        self.written: list[_Written] = []
        self.warnings: list[str] = []
        self._is_whole = self.target is None or self.target <= _ONE_DRAFT * habits.writes
        self._ranks: dict[int, int] = {}
        self._read: set[int] = set()
        self._by_source: dict[int, list[_Written]] = defaultdict(list)

    def next_jobs(self) -> list[Job]:
        """Those of the next round, or none if it is done."""
        self.rounds += 1
        if self.rounds == 1 and self._is_whole:
            return [Job(self.document, None, self.target)]
        fruitless = self.rounds > 1 and not any(each.urgency[0] == self.rounds - 1 for each in self.written)
        if self.target is None or self.rounds > _ROUNDS or fruitless or not (missing := self._missing(self.target)):
            return []
        count = math.ceil(_SPARE * missing / self.habits.writes)
        words = min(int(self.habits.compression * max(_SPARE * missing, _FEWEST_READ)), count * self.habits.reads)
        unsaid = [index for index in self._ranked(words, count) if index not in self._by_source]
        if not (picks := best_sentences(self.document, sorted(unsaid, key=self._read.__contains__), words)):
            return []
        parts = divided(self.document, picks, count)
        self._read.update(picks)
        return [Job(self.document, part, math.ceil(missing / len(parts))) for part in parts]

    def add(self, job: Job, draft: Draft) -> None:
        self.drafts.append(draft)
        self.warnings += draft.warnings
        if self.target is None:
            return
        whole = job.part is None
        sentences, cut = whole_sentences(draft.text, draft.limit, self.language, any_case=not whole)
        # The end of a draft that passes the length anyway is not missed.
        self.warnings += cut if whole and self.language._length(" ".join(sentences)) <= (self.budget or 0) else []
        middle = -1 if job.part is None else job.part[len(job.part) // 2]
        for number, text in enumerate(sentences if whole else map(polished, sentences)):
            if not whole and (len(cut) == len(sentences) == 1 or not self._is_sound(text)):
                continue
            words, (source, _) = gist(text, self.language), self._evidence.closest(text)
            rivals = [*self.written[-_COMPARED:], *self._by_source.get(source, ())]
            if not any(self._repeats(text, words, each) for each in rivals):
                rank = number if whole else self._ranks.get(source, len(self._ranks) + number)
                new = _Written(text, (middle, len(self.drafts), number), (self.rounds, rank), words)
                self.written.append(new)
                self._by_source[source].append(new)

    def summary(self) -> Summary:
        first = self.drafts[0]
        sentences, cut = [each.text for each in self._kept() or self.written], list[str]()
        if not sentences and self._is_whole:
            sentences, cut = whole_sentences(first.text, first.limit, self.language)
        elif not sentences:
            picks = best_sentences(self.document, self._ranked(self.size, 1), self.target or 0)
            sentences, cut = list(map(self.document._spoken, picks)), [_UNUSABLE]
        warnings = list(dict.fromkeys([*self._reading(), *self.warnings, *cut]))
        summary = assemble(sentences, self.document, self.length, warnings, self._evidence)
        warnings = [*summary.warnings, *self._shortfall(self.language._length(summary.text))]
        return replace(summary, warnings=warnings, usage=total_usage(draft.usage for draft in self.drafts))

    def _kept(self) -> list[_Written]:
        """The most urgent within the budget, each with the sentence that it leans on."""
        by_place, kept = {each.place: each for each in self.written}, dict[tuple[int, int, int], _Written]()
        room = self.budget or 0
        for each in sorted(self.written, key=lambda each: each.urgency):
            bundle = [each]
            while (place := bundle[-1].place)[2] and need_of(
                bundle[-1].text, 0, len(bundle[-1].text), self.language
            ) == "":
                if (before := by_place.get((*place[:2], place[2] - 1))) is None:
                    break
                bundle.append(before)
            new = {one.place: one for one in bundle if one.place not in kept}
            if (size := sum(self.language._length(one.text) for one in new.values())) <= room:
                kept |= new
                room -= size
        return [kept[place] for place in sorted(kept)]

    def _missing(self, target: int) -> int:
        """The words that are still to be written: none once it is near enough."""
        words = sum(self.language._length(each.text) for each in self._kept())
        return target - words if self.rounds == 1 or _falls_short(words, target) else 0

    def _repeats(self, text: str, words: set[str], earlier: _Written) -> bool:
        """What a model says twice in one draft with one word changed, it mostly says of two things."""
        same_draft = earlier.place[1] == len(self.drafts)
        return text == earlier.text or (is_repeat(words, earlier.words) and (words <= earlier.words or not same_draft))

    def _is_sound(self, sentence: str) -> bool:
        return self._evidence.known_share(sentence) >= _KNOWN_SHARE and not self._facts.missing([sentence])

    def _ranked(self, words: int, parts: int) -> Sequence[int]:
        if not self._ranks and self.selector:
            ranking = self.selector.ranking(self.document, words)
            self._ranks = {index: rank for rank, index in enumerate(ranking.order)}
            self.warnings += ranking.warnings
        return list(self._ranks) or spread_order(self.document, parts)

    def _reading(self) -> list[str]:
        if self._is_whole:
            return describe_reading(self.drafts[0].read, self.size, self.selector is not None)
        given = sum(self.document._size(index) for index in self._read)
        if (read := min(given, sum(draft.read for draft in self.drafts))) >= self.size:
            return []
        how = "chosen by its extractor" if self.selector else "at even steps through the document"
        return [f"The model read {read:,} of {self.size:,} words, in {len(self.drafts)} part(s) {how}."]

    def _shortfall(self, words: int) -> list[str]:
        if not (self.budget and _falls_short(words, self.budget)):
            return []
        cause = "the model wrote nothing more that was new and fitted"
        if self.target != self.budget:
            source = "words on the subject" if self.document.request else "words"
            cause = f"it has only {self.size:,} {source} to draw on, and is never padded"
        return [f"The abstract has {words:,} of the {self.budget:,} words asked for, since {cause}."]

    @cached_property
    def _facts(self) -> Facts | ForeignFacts:
        return facts_of(self.document.text, self.language)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.document.sentences, self.language)


def _falls_short(words: int, wanted: int) -> bool:
    return words < _REACHED * wanted and wanted - words >= _SENTENCE_WORDS

"""An abstract of a given length: which parts to write, and how to join them."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from summkit.runtime.errors import is_client, setting
from summkit.summarizer.options import Length
from summkit.summarizer.summary import WROTE_NOTHING, Summary, Usage, total_usage
from summkit.summarizer.writing.finishing import assemble, polished, whole_sentences
from summkit.summarizer.writing.sources import SourceSelector, best_words, divided
from summkit.text import Candidates
from summkit.text.evidence import Evidence, gist, is_repeat

_MOST_OF_SOURCE = 0.8
"""To reach more than this share of its source's length, an abstract would have to copy or to invent."""
_REACHED = 0.8
_LEAST_SHORTFALL = 12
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
class Capacity:
    """The words that a writer writes and reads for one draft, and how many it should read for each that it writes."""

    writes: int
    reads: int
    compression: float


@dataclass(frozen=True)
class Job:
    """What a writer is asked to write one draft about."""

    candidates: Candidates
    part: Sequence[int] | None = None
    """The sentences to write about. None is the whole document, or as much of it as the writer reads."""
    words: int | None = None
    """How long the draft should be, for a writer that can be told."""

    def sentences_within(
        self, selector: SourceSelector | None, words: int, room: int, count: Callable[[str], int]
    ) -> tuple[list[str], Sequence[str]]:
        """Return the sentences or, if a whole document's pass `room` tokens, the selector's choice and warnings."""
        sentences = self.candidates.spoken(self.part)
        if selector and self.part is None and any(size > room for size in accumulate(map(count, sentences))):
            return selector.window(self.candidates, words, room, count)
        return sentences, ()


@dataclass(frozen=True)
class Draft:
    """What a writer wrote for one job."""

    text: str
    read: int
    """How many of the document's words went into it."""
    limit: str | None = None
    """The setting whose limit of tokens ended it, if one did."""
    warnings: Sequence[str] = ()
    usage: Usage | None = None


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

    def __init__(
        self, candidates: Candidates, length: Length, capacity: Capacity, selector: SourceSelector | None
    ) -> None:
        self.candidates = candidates
        self.language = candidates.language
        self.length = length
        self.capacity = capacity
        self.selector = selector
        self.size = sum(self.language.count_words(sentence) for sentence in candidates.sentences)
        self.budget = length.budget(candidates)
        self.target = None if self.budget is None else max(min(self.budget, int(_MOST_OF_SOURCE * self.size)), 1)
        self.rounds = 0
        self.drafts: list[Draft] = []
        self.written: list[_Written] = []
        self.warnings: list[str] = []
        self._is_whole = self.target is None or self.target <= _ONE_DRAFT * capacity.writes
        self._ranks: dict[int, int] = {}
        self._read: set[int] = set()
        self._by_source: dict[int, list[_Written]] = defaultdict(list)

    def next_jobs(self) -> list[Job]:
        """Return the jobs of the next round, or none if the abstract is done."""
        self.rounds += 1
        if self.rounds == 1 and self._is_whole:
            return [Job(self.candidates, None, self.target)]
        fruitless = self.rounds > 1 and not any(each.urgency[0] == self.rounds - 1 for each in self.written)
        if self.target is None or self.rounds > _ROUNDS or fruitless or not (missing := self._missing(self.target)):
            return []
        count = math.ceil(_SPARE * missing / self.capacity.writes)
        words = min(int(self.capacity.compression * max(_SPARE * missing, _FEWEST_READ)), count * self.capacity.reads)
        unsaid = [index for index in self._ranked(words, count) if index not in self._by_source]
        if not (picks := best_words(self.candidates, sorted(unsaid, key=self._read.__contains__), words)):
            return []
        parts = divided(self.candidates, picks, count)
        self._read.update(picks)
        return [Job(self.candidates, part, math.ceil(missing / len(parts))) for part in parts]

    def add(self, job: Job, draft: Draft) -> None:
        self.drafts.append(draft)
        self.warnings += draft.warnings
        if self.target is None:
            return
        whole = job.part is None
        sentences, cut = whole_sentences(draft.text, draft.limit, self.language, any_case=not whole)
        # The end of a draft that passes the length anyway is not missed.
        self.warnings += cut if whole and self.language.count_words(" ".join(sentences)) <= (self.budget or 0) else []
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
            picks = best_words(self.candidates, self._ranked(self.size, 1), self.target or 0)
            sentences, cut = list(map(self.candidates.labelled, picks)), [_UNUSABLE]
        warnings = list(dict.fromkeys([*self._reading(), *self.warnings, *cut]))
        summary = assemble(sentences, self.candidates, self.length, warnings, self._evidence)
        warnings = [*summary.warnings, *self._shortfall(self.language.count_words(summary.text))]
        return replace(summary, warnings=warnings, usage=total_usage(draft.usage for draft in self.drafts))

    def _kept(self) -> list[_Written]:
        """Return the most urgent sentences within the budget, each with its antecedents."""
        by_place, kept = {each.place: each for each in self.written}, dict[tuple[int, int, int], _Written]()
        room = self.budget or 0
        for each in sorted(self.written, key=lambda each: each.urgency):
            bundle = [each]
            while (place := bundle[-1].place)[2] and self._needs_previous(bundle[-1].text):
                if (before := by_place.get((*place[:2], place[2] - 1))) is None:
                    break
                bundle.append(before)
            new = {one.place: one for one in bundle if one.place not in kept}
            if (size := sum(self.language.count_words(one.text) for one in new.values())) <= room:
                kept |= new
                room -= size
        return [kept[place] for place in sorted(kept)]

    def _needs_previous(self, sentence: str) -> bool:
        return self.language.for_text(sentence).antecedent(sentence, 0, len(sentence)) == ""

    def _missing(self, target: int) -> int:
        """Count the words that are still to be written: none once it is near enough."""
        words = sum(self.language.count_words(each.text) for each in self._kept())
        return target - words if self.rounds == 1 or _falls_short(words, target) else 0

    def _repeats(self, text: str, words: set[str], earlier: _Written) -> bool:
        """Tell whether it repeats an earlier sentence. Within one draft, a changed word mostly means a new fact."""
        same_draft = earlier.place[1] == len(self.drafts)
        return text == earlier.text or (is_repeat(words, earlier.words) and (words <= earlier.words or not same_draft))

    def _is_sound(self, sentence: str) -> bool:
        return self._evidence.known_share(sentence) >= _KNOWN_SHARE and not self.candidates.facts.missing([sentence])

    def _ranked(self, words: int, parts: int) -> Sequence[int]:
        if not self._ranks and self.selector:
            ranking = self.selector.ranking(self.candidates, words)
            self._ranks = {index: rank for rank, index in enumerate(ranking.order)}
            self.warnings += ranking.warnings
        count = len(self.candidates.spans)  # Without an extractor, the starts of equal stretches come first.
        return list(self._ranks) or sorted(range(count), key=lambda index: index % math.ceil(count / parts))

    def _reading(self) -> list[str]:
        if self._is_whole:
            if (read := self.drafts[0].read) >= self.size:
                return []
            if self.selector:
                return [f"The model read {read:,} of {self.size:,} words, chosen by its extractor."]
            step = "summarize the document in parts" if is_client() else f"add {setting('model.extractor', 'coverage')}"
            return [f"The model read the first {read:,} of {self.size:,} words. To choose from all of them, {step}."]
        given = sum(self.candidates.word_count(index) for index in self._read)
        if (read := min(given, sum(draft.read for draft in self.drafts))) >= self.size:
            return []
        how = "chosen by its extractor" if self.selector else "at even steps through the document"
        return [f"The model read {read:,} of {self.size:,} words, in {len(self.drafts)} part(s) {how}."]

    def _shortfall(self, words: int) -> list[str]:
        if not (self.budget and _falls_short(words, self.budget)):
            return []
        cause = "the model wrote nothing more that was new and fitted"
        if self.target != self.budget:
            source = "words on the subject" if self.candidates.request else "words"
            cause = f"it has only {self.size:,} {source} to draw on, and is never padded"
        return [f"The abstract has {words:,} of the {self.budget:,} words asked for, since {cause}."]

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.candidates.sentences, self.language)


def _falls_short(words: int, wanted: int) -> bool:
    return words < _REACHED * wanted and wanted - words >= _LEAST_SHORTFALL

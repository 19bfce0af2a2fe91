"""Replacing the sentences of an abstract that its document does not support."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice

from summkit.metrics.support import THRESHOLD, Support
from summkit.summarizer.length import Length
from summkit.summarizer.summary import REPLACEMENTS, Sentence, Summary, is_extract, placed
from summkit.text import Document
from summkit.text.body import Body, body_of
from summkit.text.evidence import Evidence, content_stems, gist, is_repeat, likeness
from summkit.text.rules.facts import MISSING_FACTS
from summkit.text.structure.turns import with_speaker

_CANDIDATES_JUDGED = 3
_SAME_SUBJECT = 0.25
"""The likeness from which a candidate says what the sentence tried to."""
_SOURCES_COMPARED = 10
_IF_IT_LEANS = 0.6
_IF_NOT_WHOLE = 0.3
_COMPARED = 40
_FATES = {**REPLACEMENTS, "": "left out"}


class Grounding:
    """`others` gives more sentences by the same writer. It is slow, so it is called only if they are needed."""

    def __init__(self, document: Document, length: Length, support: Support, others: Callable[[], list[str]]) -> None:
        self.document = document
        self.language = document.language
        self.length = length
        self.support = support
        self.others = cache(lambda: Evidence(others(), self.language))

    def __call__(self, summary: Summary) -> Summary:
        """Its sentences have their support."""
        sentences = {place: each for place, each in enumerate(summary.sentences) if self._holds(each)}
        weak = [(place, each) for place, each in enumerate(summary.sentences) if place not in sentences]
        if not weak:
            return summary
        budget = self.length._budget(self.document)
        warnings, fates = [each for each in summary.warnings if not each.startswith(MISSING_FACTS)], Counter[object]()
        room = len(self.document.text) if budget is None else budget
        room -= sum(map(self._words, sentences.values()))
        for place, sentence in weak:
            near = range(place - _COMPARED, place + _COMPARED)
            said = [gist(sentences[each].text, self.language) for each in near if each in sentences]
            new = self._candidate(sentence.text, said, room) or self._extract(sentence.text, said, room)
            if not (new or sentences) and place == weak[-1][0]:
                new = self._last_resort(weak[0][1].text, warnings)
            fates[new.replacement if new else ""] += 1
            if new:
                new = placed(new, self.document)
                sentences[place], room = new, room - self._words(new)
        listed = ", ".join(f"{fates[fate]} {words}" for fate, words in _FATES.items() if fates[fate])
        warnings.append(f"Sentences that the document did not seem to support: {listed}.")
        return replace(summary, sentences=[sentences[place] for place in sorted(sentences)], warnings=warnings)

    def _words(self, sentence: Sentence) -> int:
        return self.language._length(with_speaker(sentence.text, sentence.speaker))

    def _holds(self, sentence: Sentence) -> bool:
        if is_extract(sentence, self.document.text):
            return True
        return (sentence.support or 0) >= THRESHOLD and not self.support.facts.missing([sentence.text])

    def _candidate(self, claim: str, said: Sequence[set[str]], room: int) -> Sentence | None:
        words, others = content_stems(claim, self.language), self.others()
        near = [others.sentences[index] for index in sorted(others.ranked(claim)[:_COMPARED])]
        akin = [
            each
            for each in near
            if each != claim and likeness(words, content_stems(each, self.language)) >= _SAME_SUBJECT
        ]
        usable = [each for each in akin if self._fits(each, said, room) and not self.support.facts.missing([each])]
        for text in usable[:_CANDIDATES_JUDGED]:
            if (support := self.support([text])[0]) >= THRESHOLD:
                index, share = self._evidence.closest(text)
                return Sentence(text, *self._body.spans[index], share, support=support, replacement="candidate")
        return None

    def _extract(self, claim: str, said: Sequence[set[str]], room: int) -> Sentence | None:
        """Of those that are nearest to the claim, and none if the summary already says what the nearest does."""
        ranked = self._sources(claim)
        if not ranked or not self._fits(self._body.sentences[ranked[0]], said, len(self.document.text)):
            return None
        return next((self._own(index) for index in ranked if self._fits(self._body._spoken(index), said, room)), None)

    def _last_resort(self, claim: str, warnings: list[str]) -> Sentence:
        """A text with words never has an empty summary."""
        whole = placed(self._own(next(iter(self._sources(claim)), 0)), self.document)
        if not self.length.words or self._words(whole) <= self.length.words:
            return whole
        warnings.append(f"No supported sentence fits in {self.length.words} words, so the nearest one was cut.")
        label = self._words(whole) - self.language._length(whole.text)
        text = self.language._first_words(whole.text, max(self.length.words - label, 1))
        return replace(whole, text=text, end=whole.start + len(text))

    def _sources(self, claim: str) -> list[int]:
        body, words = self._body, content_stems(claim, self.language)

        def merit(index: int) -> float:
            alike = likeness(words, content_stems(body.sentences[index], self.language))
            if not body.stands(index):
                return alike * _IF_NOT_WHOLE
            return alike if body.needs(index) is None else alike * _IF_IT_LEANS

        ranked = (index for index in self._evidence.ranked(claim) if body.candidates[index])
        return sorted(islice(ranked, _SOURCES_COMPARED), key=merit, reverse=True)

    def _own(self, index: int) -> Sentence:
        return Sentence(self._body.sentences[index], *self._body.spans[index], 1.0, support=1.0, replacement="extract")

    @cached_property
    def _body(self) -> Body:
        body = body_of(self.document, readable=True, with_headings=False)
        assert isinstance(body, Body)  # Only an empty document has none, and its summary has nothing to replace.
        return body

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._body.sentences, self.language)

    def _fits(self, sentence: str, said: Sequence[set[str]], room: int) -> bool:
        words = gist(sentence, self.language)
        return self.language._length(sentence) <= room and not any(is_repeat(words, each) for each in said)

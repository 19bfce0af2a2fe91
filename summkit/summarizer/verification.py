"""Verifying that a document supports its abstract, and replacing the sentences that it does not."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from summkit.metrics.support import THRESHOLD, Support
from summkit.runtime.errors import is_client, option
from summkit.summarizer.model import Model
from summkit.summarizer.options import Length, Options
from summkit.summarizer.summary import REPLACEMENTS, Sentence, Summary, cut_to, is_extract, placed, quoted
from summkit.text import Candidates
from summkit.text.evidence import Evidence, content_stems, gist, is_repeat, likeness
from summkit.text.rules.facts import MISSING_FACTS
from summkit.text.structure.outline import prose_candidates
from summkit.text.turns import with_speaker

_DEFAULT_VERIFIER_LANGUAGES = ("en",)
_CANDIDATES_JUDGED = 3
_SAME_SUBJECT = 0.25
"""The likeness from which a candidate says what the sentence tried to."""
_SOURCES_COMPARED = 10
_IF_IT_DANGLES = 0.6
_IF_NOT_WHOLE = 0.3
_COMPARED = 40
_FATES = {**REPLACEMENTS, "": "left out"}


class Verifier:
    """Gives each sentence of a summary its support. With `options.grounded`, it also replaces the unsupported."""

    def __init__(self, model: Model, options: Options) -> None:
        self.model, self.options = model, options
        hardware = getattr(model, "hardware", None)
        self.device = str(hardware.device if hardware else getattr(model, "device", "auto"))
        if model.traits.is_remote:  # A mistake in the verifier's name must come before any reply is paid for.
            self.load()

    def load(self) -> None:
        Support(Candidates.split(""), self.options.verifier, self.device).load()

    def __call__(self, summary: Summary, whole: Candidates, as_read: Callable[[Candidates], Candidates]) -> Summary:
        """Verify a summary. `as_read` gives those sentences of a document that the model read."""
        support, length = Support(whole, self.options.verifier, self.device), self.options.length
        written = [each.text for each in summary.sentences if not is_extract(each, whole.text)]
        found = dict(zip(written, support(written), strict=True))
        summary = replace(summary, sentences=[replace(s, support=found.get(s.text, 1.0)) for s in summary.sentences])
        if written and self.options.verifier is None and whole.language.code not in _DEFAULT_VERIFIER_LANGUAGES:
            warning = "The default verifier knows only English, so its scores may be wrong."
            advice = (
                "Check the sentences against the document."
                if is_client()
                else f"Name another with {option('verifier')}."
            )
            summary = summary.with_warnings(after=[f"{warning} {advice}"])
        if self.options.grounded:
            return Grounding(whole, length, support, lambda: self.model.alternatives(as_read(whole), length))(summary)
        weak = sum(found[text] < THRESHOLD for text in written)
        warning = f"The document does not seem to support {weak} of the {len(summary.sentences)} sentence(s)."
        return summary.with_warnings(after=[warning] if weak else [])


@dataclass
class Grounding:
    """Replaces unsupported sentences by the writer's `others`, which are slow to get, or by the document's own."""

    candidates: Candidates
    length: Length
    support: Support
    others: Callable[[], list[str]]

    def __post_init__(self) -> None:
        self.language = self.candidates.language

    def __call__(self, summary: Summary) -> Summary:
        sentences = {place: each for place, each in enumerate(summary.sentences) if self._holds(each)}
        weak = [(place, each) for place, each in enumerate(summary.sentences) if place not in sentences]
        if not weak:
            return summary
        budget = self.length.budget(self.candidates)
        warnings, fates = [each for each in summary.warnings if not each.startswith(MISSING_FACTS)], Counter[object]()
        room = len(self.candidates.text) if budget is None else budget
        room -= sum(map(self._words, sentences.values()))
        for place, sentence in weak:
            near = range(place - _COMPARED, place + _COMPARED)
            said = [gist(sentences[each].text, self.language) for each in near if each in sentences]
            new = self._candidate(sentence.text, said, room) or self._extract(sentence.text, said, room)
            if not (new or sentences) and place == weak[-1][0]:
                new = self._last_resort(weak[0][1].text, warnings)
            fates[new.replacement if new else ""] += 1
            if new:
                new = placed(new, self.candidates)
                sentences[place], room = new, room - self._words(new)
        listed = ", ".join(f"{fates[fate]} {words}" for fate, words in _FATES.items() if fates[fate])
        warnings.append(f"Sentences that the document did not seem to support: {listed}.")
        return replace(summary, sentences=[sentences[place] for place in sorted(sentences)], warnings=warnings)

    def _words(self, sentence: Sentence) -> int:
        return self.language.count_words(with_speaker(sentence.text, sentence.speaker))

    def _holds(self, sentence: Sentence) -> bool:
        if is_extract(sentence, self.candidates.text):
            return True
        return (sentence.support or 0) >= THRESHOLD and not self.candidates.facts.missing([sentence.text])

    def _candidate(self, claim: str, said: Sequence[set[str]], room: int) -> Sentence | None:
        near = [self._others.sentences[index] for index in sorted(self._others.ranked(claim)[:_COMPARED])]
        stems = content_stems(claim, self.language)
        akin = [s for s in near if s != claim and likeness(stems, content_stems(s, self.language)) >= _SAME_SUBJECT]
        usable = [each for each in akin if self._fits(each, said, room) and not self.candidates.facts.missing([each])]
        for text in usable[:_CANDIDATES_JUDGED]:
            if (support := self.support([text])[0]) >= THRESHOLD:
                index, share = self._evidence.closest(text)
                return Sentence(text, *self._prose.spans[index], share, support=support, replacement="candidate")
        return None

    def _extract(self, claim: str, said: Sequence[set[str]], room: int) -> Sentence | None:
        """Return the document's nearest sentence that fits, or None if the summary already says what it does."""
        ranked = self._sources(claim)
        if not ranked or not self._fits(self._prose.sentences[ranked[0]], said, len(self.candidates.text)):
            return None
        return next((self._own(index) for index in ranked if self._fits(self._prose.labelled(index), said, room)), None)

    def _last_resort(self, claim: str, warnings: list[str]) -> Sentence:
        """Return the nearest sentence, cut if need be: a text with words never has an empty summary."""
        whole = placed(self._own(next(iter(self._sources(claim)), 0)), self.candidates)
        if not self.length.words or self._words(whole) <= self.length.words:
            return whole
        warnings.append(f"No supported sentence fits in {self.length.words} words, so the nearest one was cut.")
        return cut_to(whole, self.length.words, self.candidates)

    def _sources(self, claim: str) -> list[int]:
        prose, stems = self._prose, content_stems(claim, self.language)

        def merit(index: int) -> float:
            alike = likeness(stems, content_stems(prose.sentences[index], self.language))
            if not prose.checks.is_usable(index):
                return alike * _IF_NOT_WHOLE
            return alike if prose.checks.antecedent(index) is None else alike * _IF_IT_DANGLES

        ranked = (index for index in self._evidence.ranked(claim) if prose.eligible[index])
        return sorted(islice(ranked, _SOURCES_COMPARED), key=merit, reverse=True)

    def _own(self, index: int) -> Sentence:
        return replace(quoted(self._prose, index, 1.0), support=1.0, replacement="extract")

    @cached_property
    def _others(self) -> Evidence:
        return Evidence(self.others(), self.language)

    @cached_property
    def _prose(self) -> Candidates:
        return prose_candidates(self.candidates, readable=True, with_headings=False)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self._prose.sentences, self.language)

    def _fits(self, sentence: str, said: Sequence[set[str]], room: int) -> bool:
        words = gist(sentence, self.language)
        return self.language.count_words(sentence) <= room and not any(is_repeat(words, each) for each in said)

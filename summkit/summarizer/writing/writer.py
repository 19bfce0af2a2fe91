"""The base classes of summarizers that write their own sentences."""

import inspect
from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any

from summkit.config import Spec
from summkit.config.validation import built
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.summarizer.base import Summarizer
from summkit.summarizer.model import Traits
from summkit.summarizer.narrowing import passages
from summkit.summarizer.options import Length
from summkit.summarizer.ranking import DEFAULT_METHOD
from summkit.summarizer.summary import Summary
from summkit.summarizer.writing.planning import Capacity, Draft, Job, Plan
from summkit.summarizer.writing.sources import SourceSelector
from summkit.text import Candidates, Splitter

WORDS_A_TOKEN = 0.75
LONGEST_TOKEN = 200
"""In characters. No real token is longer, so a text's first tokens lie within this many each."""
WORDS_ASKED_A_SENTENCE = 30

Advance = Callable[[int], object]
"""Is told how many more drafts are done."""


class WritingSummarizer(Summarizer):
    """A summarizer that writes a batch of drafts at once, as a network does. `Writer` is simpler to subclass."""

    selector: SourceSelector | None
    """Chooses what is read of a long document. With None, only its start is."""

    @abstractmethod
    def capacity(self) -> Capacity:
        """Return how much it reads and writes for one draft."""

    @abstractmethod
    def write_drafts(self, jobs: Sequence[Job], length: Length, advance: Advance) -> list[Draft]:
        """Write a draft for each job."""

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        """Write the parts of all the documents together, round by round, until each abstract is long enough."""
        going = plans = [Plan(candidates, length, self.capacity(), self.selector) for candidates in documents]
        while asked := [(plan, job) for plan in going for job in plan.next_jobs()]:
            in_parts = any(job.part for _, job in asked)
            with console.progress("Writing", len(asked)) if in_parts else nullcontext(lambda _: None) as advance:
                drafts = self.write_drafts([job for _, job in asked], length, advance)
            for (plan, job), draft in zip(asked, drafts, strict=True):
                plan.add(job, draft)
            going = list(dict.fromkeys(plan for plan, _ in asked))
        return [plan.summary() for plan in plans]

    def _relevant(
        self, kept: Candidates, length: Length, least: int, room: int, count: Callable[[str], int]
    ) -> Candidates:
        """Keep what is on the subject, within `room` tokens or within what a longer abstract needs."""
        needed = self.capacity().compression * (length.budget(kept) or 0) / WORDS_A_TOKEN
        return passages(kept, least, max(room, int(needed)), count)


class Writer(WritingSummarizer):
    """A summarizer that turns a text into a shorter one. Subclass it and define `write`.

    The pipeline does the rest. It chooses what to read of a long document, of several, or for a focus. It asks for
    more parts when a long abstract is wanted, cuts the result to the length, and links each sentence to its source.

    Attributes:
        reads: The most words that `write` is given at once.
        writes: The words that it usually writes at once.

    Examples:
        >>> class Headline(Writer):
        ...     def write(self, text, words, focus):
        ...         return "In short, " + text[0].lower() + text[1:].partition(".")[0] + "."
        >>> Headline().summarize("The pump has failed. The town will buy a new one.").text
        'In short, the pump has failed.'
    """

    reads = 1000
    writes = 100
    traits = Traits(readable=True)
    _honoured_by_default = ("focus", "sources")

    def __init__(self, *, splitter: Spec[Splitter] = Spec("rules")) -> None:
        self.splitter = built(Splitter, splitter)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if inspect.isfunction(write := vars(cls).get("write")):
            try:
                inspect.signature(write).bind_partial("self", "text", "words", "focus")
            except TypeError:
                raise SummkitError(f"{cls.__name__} must define write(self, text, words, focus).") from None

    @abstractmethod
    def write(self, text: str, words: int, focus: str | None) -> str:
        """Return a summary of `text` in about `words` words.

        Args:
            text: The sentences to write about. In a chat or a transcript, each turn opens with "Name: ".
            words: The length that is wanted. A reader's sentence counts as 30, and with no length it is `writes`.
            focus: The reader's question or subject, if any.
        """

    @cached_property
    def selector(self) -> SourceSelector:  # type: ignore[override]
        return SourceSelector(Summarizer.by_name(DEFAULT_METHOD)(), DEFAULT_METHOD)

    def capacity(self) -> Capacity:
        return Capacity(self.writes, self.reads, min(self.reads / self.writes, 4))

    def narrow(self, candidates: Candidates, length: Length) -> Candidates:
        return self._relevant(candidates, length, 1, self.reads, candidates.language.count_words)

    def write_drafts(self, jobs: Sequence[Job], length: Length, advance: Advance) -> list[Draft]:
        drafts = []
        for job in jobs:
            language = job.candidates.language
            sentences, warnings = job.sentences_within(self.selector, self.reads, self.reads, language.count_words)
            text = " ".join(" ".join(sentences).split())
            text = language.first_words(text, self.reads) if language.count_words(text) > self.reads else text
            words = job.words or WORDS_ASKED_A_SENTENCE * (length.sentences or 0) or self.writes
            if not isinstance(written := self.write(text, words, job.candidates.request.focus), str):
                raise SummkitError(f"{type(self).__name__}.write must return a string, not {written!r:.60}.")
            drafts.append(Draft(written, language.count_words(text), warnings=warnings))
            advance(1)
        return drafts

"""What every summarizer that writes its own sentences shares, be it an encoder-decoder or a chat model."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import nullcontext

from summkit.runtime import console
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.narrowing import passages
from summkit.summarizer.writing.drafts import Draft, Job
from summkit.summarizer.writing.planning import Habits, Plan
from summkit.summarizer.writing.selecting import Selector
from summkit.text import Document
from summkit.text.body import Body

WORDS_A_TOKEN = 0.75
LONGEST_TOKEN = 200
"""In characters. No real token is longer, so a text's first tokens lie within this many each."""

Advance = Callable[[int], object]
"""Told how many more drafts are done."""


class Writer(Summarizer):
    _selector: Selector | None
    """None reads only the start of a long document."""

    @abstractmethod
    def _habits(self) -> Habits: ...

    @abstractmethod
    def _write(self, jobs: Sequence[Job], length: Length, advance: Advance) -> list[Draft]: ...

    def summarize_batch(self, documents: Sequence[Document], length: Length) -> list[Summary]:
        """The parts of all the documents are written together, round by round."""
        going = plans = [self._plan(document, length) for document in documents]
        while asked := [(plan, job) for plan in going for job in plan.next_jobs()]:
            in_parts = any(job.part for _, job in asked)
            with console.progress("Writing", len(asked)) if in_parts else nullcontext(lambda _: None) as advance:
                drafts = self._write([job for _, job in asked], length, advance)
            for (plan, job), draft in zip(asked, drafts, strict=True):
                plan.add(job, draft)
            going = list(dict.fromkeys(plan for plan, _ in asked))
        return [plan.summary() for plan in plans]

    def _plan(self, document: Document, length: Length) -> Plan:
        return Plan(document, length, self._habits(), self._selector)

    def _relevant(self, body: Body, length: Length, least: int, room: int, count: Callable[[str], int]) -> Body:
        """What is on the subject, within the window's `room` in tokens, or within what a longer abstract reads."""
        needed = self._habits().compression * (length._budget(body) or 0) / WORDS_A_TOKEN
        return passages(body, least, max(room, int(needed)), count)

"""Running a summarizer over rows."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, tee
from typing import Any, TypeVar

from summkit.documents.example import Example, characters
from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.processes import can_fork, forked_map
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.base import WINDOW_CHARACTERS
from summkit.summarizer.checking import Checking
from summkit.summarizer.summary import Usage, total_usage
from summkit.text.document import as_string
from summkit.text.sources import Sources

T = TypeVar("T")
R = TypeVar("R")

_SHARE_CHARACTERS = 800_000


class Tab:
    """The tokens that a chat model has used."""

    def __init__(self) -> None:
        self.usage: Usage | None = None

    def add(self, summary: Summary) -> None:
        self.usage = total_usage([self.usage, summary.usage])

    def report(self) -> None:
        if usage := self.usage:
            console.note(f"Tokens used: {usage.prompt_tokens:,} in prompts and {usage.completion_tokens:,} in replies.")


def predict(
    summarizer: Summarizer, examples: Iterable[Example], length: Length, checking: Checking = Checking()
) -> Iterator[tuple[Example, Summary]]:
    """Lazily pair each row with its summary."""

    def summaries(rows: Iterable[Example]) -> Iterator[Summary]:
        return checking.summaries(summarizer, map(summarizer._document, rows), length)

    examples, copies = tee(examples)
    if checking or summarizer._processes() == 1:
        return zip(examples, summaries(copies), strict=True)
    shares = shared_out(summarizer, lambda rows: list(summaries(rows)), copies, characters)
    return zip(examples, chain.from_iterable(shares), strict=True)


def shared_out(
    summarizer: Summarizer, function: Callable[[list[T]], R], items: Iterable[T], size: Callable[[T], int]
) -> Iterator[R]:
    """`function` of each run of items, whose `size` is in characters, on as many cores as the summarizer can use."""
    processes = summarizer._processes() if can_fork() else 1
    budget = _SHARE_CHARACTERS if processes > 1 else WINDOW_CHARACTERS
    return forked_map(function, chunks(items, size, budget, summarizer.window), processes)


def summary_row(example: Example, summary: Summary, with_document: bool) -> dict[str, Any]:
    return summary.to_row(example.id) | _document_fields(example, with_document)


def _document_fields(example: Example, with_document: bool) -> dict[str, Any]:
    """The names of its sources, and the text that the offsets count in."""
    text = example.document
    if not isinstance(text, Sources):
        return {"document": as_string(text)} if with_document else {}
    names = {"sources": list(text.names)} if text.names else {}
    return names | ({"documents": list(map(as_string, text.texts))} if with_document else {})

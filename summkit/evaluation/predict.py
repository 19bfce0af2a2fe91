"""Running a summarizer over rows."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from summkit import console
from summkit.data.example import Example, as_document
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.checking import Checking
from summkit.summarizer.summary import Usage, total_usage
from summkit.text.document import as_string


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
    examples, copies = tee(examples)
    documents = (as_document(row, summarizer.splitter) for row in copies)
    return zip(examples, checking.summaries(summarizer, documents, length), strict=True)


def summary_row(example: Example, summary: Summary, with_document: bool) -> dict[str, Any]:
    return summary.to_row(example.id) | ({"document": as_string(example.document)} if with_document else {})

"""Running a summarizer over rows."""

from collections.abc import Iterable, Iterator
from itertools import tee
from typing import Any

from summkit.data.example import Example, as_document
from summkit.summarizer import Length, Summarizer, Summary
from summkit.text.document import as_string


def predict(summarizer: Summarizer, examples: Iterable[Example], length: Length) -> Iterator[tuple[Example, Summary]]:
    """Lazily pair each row with its summary."""
    examples, copies = tee(examples)
    documents = (as_document(row, summarizer.splitter) for row in copies)
    return zip(examples, summarizer.summarize_documents(documents, length), strict=True)


def summary_row(example: Example, summary: Summary, with_document: bool) -> dict[str, Any]:
    return summary.to_row(example.id) | ({"document": as_string(example.document)} if with_document else {})

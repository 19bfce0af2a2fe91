"""Running a summarizer over rows."""

from collections.abc import Iterable, Iterator
from itertools import tee

from summkit.data.example import Example
from summkit.summarizer import Length, Summarizer, Summary
from summkit.text import Document


def predict(summarizer: Summarizer, examples: Iterable[Example], length: Length) -> Iterator[tuple[Example, Summary]]:
    """Lazily pair each row with its summary."""
    examples, copies = tee(examples)
    documents = (Document.split(row.document, summarizer.splitter, row.references or [""]) for row in copies)
    return zip(examples, summarizer.summarize_documents(documents, length), strict=True)

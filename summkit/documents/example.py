"""One row of a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from summkit.text import Document, Language, Request, Splitter
from summkit.text.digests.pool import pool_of
from summkit.text.document import Text, as_string, check_size
from summkit.text.languages.choosing import Expectation
from summkit.text.sources import Sources


@dataclass(frozen=True)
class Example:
    id: str | int
    document: Text
    references: tuple[str, ...] = ()
    """Reference summaries, without the blank ones."""
    request: Request = Request()
    warnings: tuple[str, ...] = ()
    """About how it was read. Its summary carries them."""

    def __post_init__(self) -> None:
        if not isinstance(self.document, Sources):
            check_size(self.document, f"Document {self.id}")
        object.__setattr__(self, "references", tuple(text for text in self.references if text.strip()))


def characters(example: Example) -> int:
    return len(as_string(example.document))


def as_document(example: Example, splitter: Splitter, language: Language | Expectation) -> Document:
    document = document_of(example.document, splitter, example.references or [""], example.request, language)
    return replace(document, warnings=[*example.warnings, *document.warnings]) if example.warnings else document


def document_of(
    text: Text, splitter: Splitter, references: Sequence[str], request: Request, language: Language | Expectation
) -> Document:
    if isinstance(text, Sources):
        return pool_of(text, splitter, references, request, language)
    return Document.split(text, splitter, references, request=request, language=language)

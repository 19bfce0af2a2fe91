"""One row of a corpus."""

from dataclasses import dataclass, replace

from summkit.text import Document, Language, Request, Splitter
from summkit.text.document import Text, as_string, check_size
from summkit.text.languages.choosing import Expectation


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
        check_size(self.document, f"Document {self.id}")
        object.__setattr__(self, "references", tuple(text for text in self.references if text.strip()))


def characters(example: Example) -> int:
    return len(as_string(example.document))


def as_document(example: Example, splitter: Splitter, language: Language | Expectation) -> Document:
    references = example.references or [""]
    document = Document.split(example.document, splitter, references, request=example.request, language=language)
    return replace(document, warnings=[*example.warnings, *document.warnings]) if example.warnings else document

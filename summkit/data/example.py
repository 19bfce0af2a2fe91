"""One row of a corpus."""

from dataclasses import dataclass, replace

from summkit.text import Document, Request, Splitter
from summkit.text.document import Text, as_string, check_size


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


def as_document(example: Example, splitter: Splitter) -> Document:
    document = Document.split(example.document, splitter, example.references or [""], request=example.request)
    return replace(document, warnings=[*example.warnings, *document.warnings]) if example.warnings else document

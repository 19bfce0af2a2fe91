"""One row of a corpus."""

from dataclasses import dataclass

from summkit.text.document import Text, check_size


@dataclass(frozen=True)
class Example:
    id: str | int
    document: Text
    references: tuple[str, ...] = ()
    """Reference summaries, without the blank ones."""

    def __post_init__(self) -> None:
        check_size(self.document, f"Document {self.id}")
        object.__setattr__(self, "references", tuple(text for text in self.references if text.strip()))

"""One row of work or of a corpus: a document, with its id, its references and what is asked of it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from summkit.text import Candidates, Document, Language, Request, Splitter
from summkit.text.digests.pool import BETWEEN, pool_of
from summkit.text.document import Text, TooLarge, as_document, check_size
from summkit.text.languages.choosing import ExpectedLanguage

MAX_SET_CHARACTERS = 100_000_000


@dataclass(frozen=True)
class Example:
    """A row that a corpus reader yields, or that the pipeline is given.

    Attributes:
        id: The row's name in results.
        document: A `Document`, running text, or a list of sentences.
        references: Reference summaries. Blank ones are dropped.
        request: The focus or the topic of this row's summary.
        warnings: Notes on how it was read, which its summary carries.
        sources: For a digest, the documents. `document` is then their joined text.

    Examples:
        >>> Example("log 7", "The pump failed. It was old.", ("An old pump failed.",)).text
        'The pump failed. It was old.'
    """

    id: str | int
    document: Text
    references: tuple[str, ...] = ()
    request: Request = field(default_factory=Request)
    warnings: tuple[str, ...] = ()
    sources: Sequence[Document] | None = None

    def __post_init__(self) -> None:
        if self.sources is None:
            check_size(self.document, f"Document {self.id}")
        object.__setattr__(self, "references", tuple(text for text in self.references if text.strip()))

    @classmethod
    def of_sources(cls, id: str | int, texts: Iterable[Text]) -> "Example":
        """Make the row for one digest of several documents. Too large a set is refused as soon as that shows."""
        sources, size = list[Document](), 0
        for place, document in enumerate(map(as_document, texts)):
            check_size(document, f"Source {place}")
            sources.append(document)
            if (size := size + len(document)) > MAX_SET_CHARACTERS:
                raise TooLarge(
                    f"The first {len(sources):,} documents have {size:,} characters, and the limit for one digest is "
                    f"{MAX_SET_CHARACTERS:,}. Summarize them in groups."
                )
        return cls(id, BETWEEN.join(each.text for each in sources), sources=sources)

    @property
    def text(self) -> str:
        """The text that a summary's offsets count in."""
        return self.document if isinstance(self.document, str) else as_document(self.document).text

    def split(self, splitter: Splitter, language: Language | ExpectedLanguage) -> Candidates:
        """Split the document into sentences, or pool those of the sources."""
        if self.sources is None:
            whole = Candidates.split(self.document, splitter, self.references, request=self.request, language=language)
        else:
            whole = pool_of(self.sources, splitter, self.references, self.request, language)
        return whole.but(warnings=[*self.warnings, *whole.warnings]) if self.warnings else whole


def characters(example: Example) -> int:
    return len(example.text)

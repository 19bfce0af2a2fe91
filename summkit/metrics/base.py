"""The interface of metrics."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar
from unicodedata import normalize

from summkit.config import Component
from summkit.text import Language
from summkit.text.languages.english import ENGLISH


@dataclass(frozen=True)
class Case:
    """The texts that a metric compares, and the language of the references.

    They are put in NFC, so that no figure depends on how accents are encoded.
    """

    summary: str
    references: Sequence[str]
    document: str | None = None
    language: Language = ENGLISH

    def __post_init__(self) -> None:
        object.__setattr__(self, "summary", normalize("NFC", self.summary))
        object.__setattr__(self, "references", [normalize("NFC", each) for each in self.references])
        object.__setattr__(self, "document", self.document and normalize("NFC", self.document))


class Metric(Component, ABC):
    """Measures one summary. Results are the means of its figures, and `compare` pairs them by document.

    Attributes:
        needs_document: Whether it reads `case.document`.

    Examples:
        >>> class Letters(Metric):
        ...     def __call__(self, case):
        ...         return {"letters": len(case.summary)}
        >>> Letters()(Case("It rained.", ["Rain fell."]))
        {'letters': 10}
    """

    kind = "metric"
    needs_document: ClassVar[bool] = False

    @abstractmethod
    def __call__(self, case: Case) -> dict[str, float]:
        """Return finite figures, under the same names for every case. The summary may be empty."""

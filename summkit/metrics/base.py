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
    """The texts that a metric compares. They are put in NFC, so that no figure depends on how accents are encoded."""

    summary: str
    references: Sequence[str]
    document: str | None = None
    language: Language = ENGLISH
    """That of the references."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "summary", normalize("NFC", self.summary))
        object.__setattr__(self, "references", [normalize("NFC", each) for each in self.references])
        object.__setattr__(self, "document", self.document and normalize("NFC", self.document))


class Metric(Component, ABC):
    """Figures of one summary. Results are their means, and `compare` pairs them by document."""

    kind = "metric"
    needs_document: ClassVar[bool] = False

    @abstractmethod
    def __call__(self, case: Case) -> dict[str, float]:
        """The same names for every case, each with a finite value. The summary may be empty."""

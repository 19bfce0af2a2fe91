"""The interface of metrics."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from summkit.config import Component
from summkit.text import Language
from summkit.text.languages.english import ENGLISH


@dataclass(frozen=True)
class Case:
    summary: str
    references: Sequence[str]
    document: str | None = None
    language: Language = ENGLISH
    """That of the references."""


class Metric(Component, ABC):
    """Figures of one summary. Results are their means, and `compare` pairs them by document."""

    kind = "metric"
    needs_document: ClassVar[bool] = False

    @abstractmethod
    def __call__(self, case: Case) -> dict[str, float]:
        """The same names for every case, each with a finite value. The summary may be empty."""

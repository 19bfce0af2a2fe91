"""How long a summary should be."""

from dataclasses import dataclass
from numbers import Integral, Real

from summkit.runtime.errors import SummkitError
from summkit.text import Document, Language
from summkit.text.languages.english import ENGLISH


@dataclass(frozen=True)
class Length:
    """At most one limit. With none, the summarizer chooses."""

    sentences: int | None = None
    words: int | None = None
    ratio: float | None = None

    def __post_init__(self) -> None:
        if sum(limit is not None for limit in (self.sentences, self.words, self.ratio)) > 1:
            raise SummkitError("Give only one of sentences, words and ratio.")
        for name, count in (("sentences", self.sentences), ("words", self.words)):
            if count is not None and not (isinstance(count, Integral) and count >= 1):
                raise SummkitError(f"The number of {name} must be a whole number from 1 up, not {count!r}.")
        if self.ratio is not None and not (isinstance(self.ratio, Real) and 0 < self.ratio <= 1):
            raise SummkitError(f"The ratio must be above 0 and at most 1 (0.1 is a tenth), not {self.ratio!r}.")

    def word_budget(self, text: str, language: Language = ENGLISH) -> int | None:
        if self.ratio is None:
            return self.words
        return int(self.ratio * language._length(text) + 1e-9)  # 0.29 * 100 falls just short of 29.

    def _budget(self, document: Document) -> int | None:
        return self.word_budget(document.text, document.language)


def or_short(length: Length) -> Length:
    """For one of several summaries of a document."""
    return Length(sentences=2) if length == Length() else length

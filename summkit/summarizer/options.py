"""The options of a summary, which are the same for the command, for Python and over HTTP."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from numbers import Integral, Real
from typing import Any, ClassVar

from summkit.runtime.errors import SummkitError, option, suggest
from summkit.text import Candidates, Language, Request
from summkit.text.languages.english import ENGLISH

DEFAULT_METHOD = "coverage"
DEFAULT_SENTENCES = 3


@dataclass(frozen=True)
class Length:
    """How long a summary may be. It has at most one of the three limits of `Options`, or else the model chooses."""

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

    def budget(self, candidates: Candidates) -> int | None:
        """Return the most words that the document's summary may have, or None if the limit is not in words."""
        return self.word_budget(candidates.text, candidates.language)

    def word_budget(self, text: str, language: Language = ENGLISH) -> int | None:
        """Return the same as `budget`, for any text."""
        if self.ratio is None:
            return self.words
        return int(self.ratio * language.count_words(text) + 1e-9)  # 0.29 * 100 is below 29.


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keywords of `Summarizer.summarize`. Each is also a flag of `summkit summarize`.

    Attributes:
        sentences: This many sentences; for an abstract, at most.
        words: At most this many words, in whole sentences.
        ratio: At most this share of the document's words.
        focus: A question or a subject for the summary to be about.
        topic: The number of one of the model's topics, to steer the summary to.
        by_topic: Make a short summary for each of this many main topics.
        overview: Add the title, the extent, key phrases and a line for each section. A length is the summary's.
        language: A code such as "de". By default the language is detected.
        verify: Give each sentence its `support`: how likely it is that the document entails it.
        grounded: Verify, and replace the sentences that the document does not support.
        verifier: Another entailment model for `verify` and `grounded`.

    Examples:
        >>> Options(words=50, focus="costs").given
        {'words': 50, 'focus': 'costs'}
    """

    sentences: int | None = None
    words: int | None = None
    ratio: float | None = None
    focus: str | None = None
    topic: int | None = None
    by_topic: int | None = None
    overview: bool = False
    language: str | None = None
    verify: bool = False
    grounded: bool = False
    verifier: str | None = None
    declines: ClassVar[bool] = True

    def __post_init__(self) -> None:
        _ = self.length
        object.__setattr__(self, "language", self.request.language)
        if self.topic is not None and self.by_topic is not None:
            raise SummkitError(f"Give only one of {option('topic')} and {option('by_topic')}.")
        for name in ("focus", "topic", "by_topic"):
            if getattr(self, name) is not None:
                self.refuse_overview(option(name))
        if self.verifier is not None and not self.verifies:
            uses = f"{option('verify', True)} and {option('grounded', True)}"
            raise SummkitError(f"{option('verifier')} names the model for {uses}. Add one of those.")

    @classmethod
    def of(cls, keywords: Mapping[str, Any]) -> "Options":
        """Build the options from a caller's keywords, and name any that is unknown."""
        known = [each.name for each in fields(cls)]
        for name in keywords.keys() - known:
            raise SummkitError(f"There is no option '{name}'. {suggest(name, known)}")
        return cls(**keywords)

    def refuse_overview(self, other: str) -> None:
        """Refuse an overview, if one is asked for, together with something that it can't follow."""
        if self.overview:
            raise SummkitError(f"An overview tells of one whole document, so it can't go with {other}. Leave one out.")

    @cached_property
    def length(self) -> Length:
        """The limit. Unless one is given, a topic's summary has two sentences, and an overview's has three."""
        length = Length(self.sentences, self.words, self.ratio)
        usual = 2 if self.by_topic else DEFAULT_SENTENCES if self.overview else None
        return Length(sentences=usual) if length == Length() else length

    @cached_property
    def request(self) -> Request:
        return Request(self.focus, self.topic, language=self.language)

    @property
    def verifies(self) -> bool:
        return bool(self.verify or self.grounded)

    @property
    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        return {each.name: value for each in fields(self) if (value := getattr(self, each.name)) is not each.default}


class BestEffort(Options):
    """The options for scoring and teaching, which want the best sentences even if they don't answer the focus."""

    declines = False

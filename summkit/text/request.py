"""What a reader asks of a summary. It travels with its document, so one batch may hold different requests."""

from dataclasses import dataclass, field
from numbers import Integral

from summkit.runtime.errors import SummkitError
from summkit.text.languages.base import checked_language
from summkit.text.tokens import has_words

MAX_FOCUS_CHARACTERS = 2000


@dataclass(frozen=True)
class Request:
    focus: str | None = None
    """A question or a subject."""
    topic: int | None = None
    """One of the model's topics, numbered from 0."""
    language: str | None = field(default=None, kw_only=True)
    """The document's, or "auto". It says how to read, and steers nothing."""

    def __post_init__(self) -> None:
        if self.language is not None:
            object.__setattr__(self, "language", checked_language(self.language))
        if self.focus is not None:
            _check_focus(self.focus)
        if self.topic is not None and (not isinstance(self.topic, Integral) or isinstance(self.topic, bool)):
            raise SummkitError(
                f"A topic is a number that `summkit topics MODEL` lists, not {self.topic!r:.60}. "
                "For a subject in your own words, give a focus."
            )

    @property
    def _given(self) -> dict[str, str | int]:
        """What steers."""
        return {name: value for name in ("focus", "topic") if (value := getattr(self, name)) is not None}

    def __repr__(self) -> str:
        return f"Request({', '.join(f'{name}={value!r}' for name, value in vars(self).items() if value is not None)})"

    def __bool__(self) -> bool:
        return bool(self._given)


def _check_focus(focus: str) -> None:
    if not isinstance(focus, str):
        raise SummkitError(f"A focus is one text, not {focus!r:.60}.")
    if not has_words(focus):
        raise SummkitError(
            'The focus is empty. Name a subject or ask a question, such as "costs", '
            "or leave the focus out for a general summary."
        )
    if len(focus) > MAX_FOCUS_CHARACTERS:
        raise SummkitError(
            f"The focus has {len(focus):,} characters, and the limit is {MAX_FOCUS_CHARACTERS:,}. "
            "Shorten it to a subject or a question."
        )
    if any("\ud800" <= character <= "\udfff" for character in focus):
        raise SummkitError("The focus is not valid Unicode text. Check the terminal's encoding.")

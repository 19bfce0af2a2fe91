"""What a reader asks of one summary."""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral

from summkit.runtime.errors import SummkitError
from summkit.text.languages.base import checked_language
from summkit.text.tokens import has_words

MAX_FOCUS_CHARACTERS = 2000


@dataclass(frozen=True)
class Request:
    """What a summary should be about. It travels with its document, so one batch may hold different requests.

    Attributes:
        focus: A question or a subject.
        topic: One of the model's topics, numbered from 0.
        language: The code of the document's language, or "auto".
        among: With a summary for each of several topics, all of those topics. They share out the sentences.
    """

    focus: str | None = None
    topic: int | None = None
    _: KW_ONLY
    language: str | None = None
    among: tuple[int, ...] = ()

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
    def given(self) -> dict[str, str | int]:
        """The focus and the topic, where they are given."""
        return {name: value for name in ("focus", "topic") if (value := getattr(self, name)) is not None}

    def __bool__(self) -> bool:
        return self.focus is not None or self.topic is not None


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

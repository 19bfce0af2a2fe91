"""A text with its sentence boundaries."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from summkit.runtime.errors import SummkitError
from summkit.text.languages.base import Language
from summkit.text.languages.choosing import Expectation
from summkit.text.languages.english import ENGLISH
from summkit.text.request import Request
from summkit.text.splitting.base import Span, Splitter, trimmed
from summkit.text.structure.turns import Turn, find_turns, turn_at, with_speaker, within_turns

MAX_CHARACTERS = 10_000_000
LIST_OF_TEXTS = (
    "The document is a list, so each item counts as one sentence, but these are whole articles or paragraphs. "
    "For one digest of them, name the column with --sources-field, or call summarize_together. Or else join them."
)

_SAMPLED_ITEMS = 20
_SAMPLED_CHARACTERS = 3000

Text = str | Sequence[str]
"""Running text, or a list of sentences that is taken as already split."""


class TooLarge(SummkitError):
    """A document or a file passes a stated limit."""


@dataclass(frozen=True)
class Document:
    text: str
    spans: Sequence[Span]
    references: Sequence[str] = ()
    """Reference summaries, where they are known. Only the oracle may read them."""
    warnings: Sequence[str] = ()
    """About how it was read. Its summary carries them."""
    request: Request = field(default=Request(), kw_only=True)
    language: Language = field(default=ENGLISH, kw_only=True)
    _turns: Sequence[Turn] = field(default=None, kw_only=True, repr=False, compare=False)  # type: ignore[arg-type]
    """Of a chat or a transcript. By default they are found in the text."""

    def __post_init__(self) -> None:
        if self._turns is None:
            object.__setattr__(self, "_turns", find_turns(self.text))

    @cached_property
    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @classmethod
    def split(
        cls,
        text: Text,
        splitter: Splitter,
        references: Sequence[str] = (),
        *,
        request: Request = Request(),
        language: Language | Expectation = ENGLISH,
    ) -> "Document":
        """In the language that the request names, if it names one."""
        check_type(text)
        check_size(text, "The document")
        joined, warnings = as_string(text), list[str]()
        if request.language and isinstance(language, Language):
            language = Expectation()
        if isinstance(language, Expectation):
            language, warnings = language.choose(joined, request.language)
        if isinstance(text, str):
            turns = find_turns(text)
            spans = within_turns(text, language._spans(text, splitter), turns)
            return cls(text, spans, references, warnings or (), request=request, language=language, _turns=turns)
        items, start = [], 0
        for sentence in text:
            items.append((start, start + len(sentence)))
            start += len(sentence) + 1
        warnings += [LIST_OF_TEXTS] * _holds_texts(text, splitter, language)
        return cls(joined, trimmed(joined, items), references, warnings or (), request=request, language=language)

    def _size(self, index: int) -> int:
        """The words that a sentence takes in a summary."""
        return self.language._length(self._spoken(index) if self._turns else self.sentences[index])

    def _speaker(self, offset: int) -> str | None:
        return turn.speaker if (turn := turn_at(self._turns, offset)) else None

    def _spoken(self, index: int) -> str:
        """A sentence as it must stand apart from its text: after its speaker's name, if it has one."""
        return with_speaker(self.sentences[index], self._speaker(self.spans[index][0]))


def _holds_texts(items: Sequence[str], splitter: Splitter, language: Language) -> bool:
    """Whether the first items average two sentences or more. A split corpus has such an item only now and then."""
    sample = [item[:_SAMPLED_CHARACTERS] for item in items[:_SAMPLED_ITEMS] if item.strip()]
    return sum(len(language._spans(item, splitter)) for item in sample) >= max(2 * len(sample), 3)


def as_string(text: Text) -> str:
    """The text that character offsets refer to."""
    return text if isinstance(text, str) else "\n".join(text)


def check_type(text: Text) -> None:
    if not isinstance(text, Sequence) or not (isinstance(text, str) or all(isinstance(each, str) for each in text)):
        raise SummkitError(f"A document is text or a list of sentences, not {text!r:.60}.")


def check_size(text: Text, what: str) -> None:
    size = len(text) if isinstance(text, str) else sum(map(len, text)) + len(text) - 1
    if size > MAX_CHARACTERS:
        raise TooLarge(f"{what} has {size:,} characters, and the limit is {MAX_CHARACTERS:,}. Split it into parts.")

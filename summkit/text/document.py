"""A text with its sentence boundaries."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from summkit.errors import SummkitError
from summkit.text.request import Request
from summkit.text.splitter import Span, Splitter, trimmed

MAX_CHARACTERS = 10_000_000
LIST_OF_TEXTS = (
    "The document is a list, so each item counts as one sentence, but these are whole articles or paragraphs. "
    "Join them into one text, or give each a row of its own."
)

_SAMPLED_ITEMS = 20
_SAMPLED_CHARACTERS = 3000

Text = str | Sequence[str]
"""Running text, or a list of sentences that is taken as already split."""


@dataclass(frozen=True)
class Document:
    text: str
    spans: Sequence[Span]
    references: Sequence[str] = ()
    """Reference summaries, where they are known. Only the oracle may read them."""
    warnings: Sequence[str] = ()
    """About how it was read. Its summary carries them."""
    request: Request = field(default=Request(), kw_only=True)

    @cached_property
    def sentences(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    @classmethod
    def split(
        cls, text: Text, splitter: Splitter, references: Sequence[str] = (), *, request: Request = Request()
    ) -> "Document":
        if not isinstance(text, Sequence) or not (isinstance(text, str) or all(isinstance(s, str) for s in text)):
            raise SummkitError(f"A document is text or a list of sentences, not {text!r:.60}.")
        check_size(text, "The document")
        if isinstance(text, str):
            return cls(text, splitter.split(text), references, request=request)
        joined, spans, start = as_string(text), [], 0
        for sentence in text:
            spans.append((start, start + len(sentence)))
            start += len(sentence) + 1
        warnings = [LIST_OF_TEXTS] if _holds_texts(text, splitter) else ()
        return cls(joined, trimmed(joined, spans), references, warnings, request=request)


def _holds_texts(items: Sequence[str], splitter: Splitter) -> bool:
    """Whether the first items average two sentences or more. A split corpus has such an item only now and then."""
    sample = [item[:_SAMPLED_CHARACTERS] for item in items[:_SAMPLED_ITEMS] if item.strip()]
    return sum(len(splitter.split(item)) for item in sample) >= max(2 * len(sample), 3)


def as_string(text: Text) -> str:
    """The text that character offsets refer to."""
    return text if isinstance(text, str) else "\n".join(text)


def check_size(text: Text, what: str) -> None:
    size = len(text) if isinstance(text, str) else sum(map(len, text)) + len(text) - 1
    if size > MAX_CHARACTERS:
        raise SummkitError(f"{what} has {size:,} characters, and the limit is {MAX_CHARACTERS:,}. Split it into parts.")

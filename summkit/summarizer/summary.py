"""What a summarizer returns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from typing import Any, Literal

from summkit.metrics.support import THRESHOLD
from summkit.runtime import notebook
from summkit.runtime.console import printable
from summkit.text import Document
from summkit.text.blocks import Structured
from summkit.text.languages.letters import direction, without_wraps
from summkit.text.structure.turns import with_speaker

WROTE_NOTHING = "The model wrote nothing"
REPLACEMENTS = {"candidate": "replaced by another of the model's", "extract": "replaced by the document's own"}

_LINE_BREAK = re.compile(r"[\n\r\f\u2028\u2029]")


@dataclass(frozen=True)
class Sentence:
    """A sentence of a summary. `document[start:end]` is an extract's text, or an abstract's best support."""

    text: str
    start: int
    end: int
    score: float
    page: int | None = None
    """The page or the slide on which it starts, from 1."""
    start_time: float | None = None
    end_time: float | None = None
    """In subtitles, in seconds."""
    speaker: str | None = None
    """In a chat or a transcript, who said these words. An abstract's own sentences have none."""
    support: float | None = None
    """If it was verified: from 0 to 1, and the document supports it from 0.5."""
    replacement: Literal["candidate", "extract"] | None = None
    """What it is, if grounding put it in the place of an unsupported sentence."""
    source: int | None = None
    """In a summary of several documents: its document's place among them, from 0. The offsets count in that one."""


@dataclass(frozen=True)
class Usage:
    """The tokens that a chat model read and wrote."""

    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.prompt_tokens + other.prompt_tokens, self.completion_tokens + other.completion_tokens)


@dataclass(frozen=True)
class Summary:
    sentences: list[Sentence]
    warnings: list[str] = field(default_factory=list)
    document_scores: Sequence[float] = field(default=(), repr=False, compare=False)
    """A score for each of the document's sentences, if the summarizer ranked them."""
    focus: str | None = None
    topic: int | None = None
    topic_words: Sequence[str] = ()
    """What it was asked to be about."""
    usage: Usage | None = None
    language: str | None = None
    """The code of the rules by which the document was read, unless they were the English ones."""

    @property
    def text(self) -> str:
        """One sentence a line, after its speaker's name if it has one, and with its own line breaks unwrapped."""
        return "\n".join(_unwrapped(with_speaker(each.text, each.speaker)) for each in self.sentences)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        def item(each: Sentence) -> str:
            source = None if each.source is None else f"source {each.source}"
            notes = ", ".join(filter(None, (source, place_in_words(each), verdict(each))))
            text = notebook.tag("span", printable(_unwrapped(each.text)))
            return f'<li dir="{direction(each.text)}">{text} {notebook.aside(printable(notes)) if notes else ""}</li>'

        headings = filter(None, (self.focus and f"Focus: {self.focus}", topic_heading(self)))
        above = (f"<p>{notebook.tag('b', printable(heading))}</p>" for heading in headings)
        below = (notebook.tag("p", printable(f"Warning: {each}"), style="color: #b45309") for each in self.warnings)
        return notebook.block([*above, "<ol>", *map(item, self.sentences), "</ol>", *below])

    def to_row(self, id: str | int) -> dict[str, Any]:
        """The summary as a row of `--format jsonl`."""
        asked = {"focus": self.focus, "topic": self.topic, "topic_words": list(self.topic_words) or None}
        asked["language"] = self.language
        return {
            "id": id,
            **{key: value for key, value in asked.items() if value is not None},
            "summary": self.text,
            "sentences": [{key: v for key, v in vars(each).items() if v is not None} for each in self.sentences],
            "warnings": self.warnings,
            **({"usage": asdict(self.usage)} if self.usage else {}),
        }


def total_usage(usages: Iterable[Usage | None]) -> Usage | None:
    """None if no tokens were counted."""
    counted = list(filter(None, usages))
    return sum(counted, Usage()) if counted else None


def is_extract(sentence: Sentence, text: str) -> bool:
    """Whether it is the very piece of the document's text that it points at."""
    return sentence.text == text[sentence.start : sentence.end]


def is_stopgap(summary: Summary) -> bool:
    """Whether the document's own words stand in for a reply that never came."""
    return any(warning.startswith(WROTE_NOTHING) for warning in summary.warnings)


def placed(sentence: Sentence, document: Document) -> Sentence:
    """Give the sentence its page, its times and, if it is quoted, its speaker, as far as the document has them."""
    text = document.text
    if document._turns and is_extract(sentence, text):
        sentence = replace(sentence, speaker=document._speaker(sentence.start))
    if not isinstance(text, Structured):
        return sentence
    return replace(sentence, **text.place(sentence.start, sentence.end)._replace(speaker=sentence.speaker)._asdict())


def place_in_words(sentence: Sentence) -> str:
    """Its page, its speaker and its time, in words."""
    time = None if sentence.start_time is None else str(timedelta(seconds=int(sentence.start_time)))
    return ", ".join(filter(None, (f"page {sentence.page}" if sentence.page else None, sentence.speaker, time)))


def verdict(sentence: Sentence) -> str:
    """Its support in words, if it was verified. Rounded down, so that nothing below the threshold reads as 50%."""
    if sentence.support is None:
        return ""
    replaced = {"candidate": ", rewritten", "extract": ", the document's own", None: ""}[sentence.replacement]
    return (
        f"{'supported' if sentence.support >= THRESHOLD else 'not supported'} {int(100 * sentence.support)}%{replaced}"
    )


def topic_heading(summary: Summary) -> str:
    return "" if summary.topic is None else f"Topic {summary.topic}: {', '.join(summary.topic_words)}"


def _unwrapped(sentence: str) -> str:
    return " ".join(filter(None, map(str.strip, _LINE_BREAK.split(without_wraps(sentence)))))

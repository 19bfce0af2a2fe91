"""What a summarizer returns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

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

    @property
    def text(self) -> str:
        """One sentence a line, with the line breaks inside sentences unwrapped."""
        return "\n".join(_unwrapped(sentence.text) for sentence in self.sentences)

    def __str__(self) -> str:
        return self.text

    def to_row(self, id: str | int) -> dict[str, Any]:
        """The summary as a row of `--format jsonl`."""
        asked = {"focus": self.focus, "topic": self.topic, "topic_words": list(self.topic_words) or None}
        return {
            "id": id,
            **{key: value for key, value in asked.items() if value is not None},
            "summary": self.text,
            "sentences": [{key: v for key, v in vars(each).items() if v is not None} for each in self.sentences],
            "warnings": self.warnings,
        }


def topic_heading(summary: Summary) -> str:
    return "" if summary.topic is None else f"Topic {summary.topic}: {', '.join(summary.topic_words)}"


def _unwrapped(sentence: str) -> str:
    return " ".join(filter(None, map(str.strip, _LINE_BREAK.split(sentence))))

"""What a summarizer returns."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import timedelta
from typing import Any, Literal

from summkit.metrics.support import THRESHOLD
from summkit.runtime import notebook
from summkit.runtime.console import printable
from summkit.text import Candidates
from summkit.text.letters import direction, without_wraps
from summkit.text.turns import speaker_at, with_speaker

WROTE_NOTHING = "The model wrote nothing"
REPLACEMENTS = {"candidate": "replaced by another of the model's", "extract": "replaced by the document's own"}

_LINE_BREAK = re.compile(r"[\n\r\f\u2028\u2029]")
_NEXT_CELL = re.compile(r"(?<![.!?,;:\s])\n\n")


@dataclass(frozen=True)
class Sentence:
    """A sentence of a summary.

    Attributes:
        text: The sentence.
        start: Its offset in the document. For an abstract, it is that of the sentence which supports it best.
        end: The offset of that sentence's end.
        score: The model's score for it. For an abstract, it is the share of its words in that sentence.
        page: The page or the slide on which it starts, from 1.
        start_time: In subtitles, the second at which it starts.
        end_time: In subtitles, the second at which it ends.
        speaker: In a chat or a transcript, who said it. An abstract's own sentences have none.
        support: If it was verified, a number from 0 to 1. The document supports it from 0.5.
        replacement: If it took the place of an unsupported sentence, whether it is the model's or the document's.
        source: In a digest, its document's place among those given, from 0. The offsets count in that document.
        date: In a mail, when that was sent, as in "2026-03-02 09:15".
    """

    text: str
    start: int
    end: int
    score: float
    page: int | None = None
    start_time: float | None = None
    end_time: float | None = None
    speaker: str | None = None
    support: float | None = None
    replacement: Literal["candidate", "extract"] | None = None
    source: int | None = None
    date: str | None = None


@dataclass(frozen=True)
class Usage:
    """The tokens that a chat model read and wrote."""

    prompt_tokens: int = 0
    completion_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.prompt_tokens + other.prompt_tokens, self.completion_tokens + other.completion_tokens)


@dataclass(frozen=True)
class Summary:
    """A summary. `str()` gives its text.

    Attributes:
        sentences: Its sentences, in reading order.
        warnings: Anything that the reader should know, such as that part of the document went unread.
        document_scores: A score for each of the document's sentences, if the summarizer ranked them.
        focus: The question or subject that it was asked to be about.
        topic: The topic that it was steered to.
        topic_words: That topic's top words.
        usage: The tokens that a chat model read and wrote for it.
        language: The code of the rules by which the document was read, unless they were the English ones.
        answered: With a focus, whether the document says anything on it. If not, the summary is empty and warns of it.
        ranked_by: With a focus, how the sentences were matched to it: by "words", or by "meaning and words".
            It is None for a focus such as "What is the plot?", which asks for a general summary.

    Examples:
        >>> summary = summkit.load("lead").summarize("The pump failed. It was old.", sentences=1)
        >>> summary.text, summary.sentences[0].end
        ('The pump failed.', 16)
    """

    sentences: list[Sentence]
    warnings: list[str] = field(default_factory=list)
    document_scores: Sequence[float] = field(default=(), repr=False, compare=False)
    focus: str | None = None
    topic: int | None = None
    topic_words: Sequence[str] = ()
    usage: Usage | None = None
    language: str | None = None
    answered: bool | None = None
    ranked_by: str | None = None

    @property
    def text(self) -> str:
        """One sentence a line, after its speaker's name if it has one, and with its own line breaks unwrapped."""
        return "\n".join(self._unwrapped(with_speaker(each.text, each.speaker)) for each in self.sentences)

    def __str__(self) -> str:
        return self.text

    def _unwrapped(self, sentence: str) -> str:
        # What runs across a blank line is a table's row in an answer, and otherwise a title.
        sentence = sentence if self.focus is None else _NEXT_CELL.sub("; ", sentence)
        return " ".join(filter(None, map(str.strip, _LINE_BREAK.split(without_wraps(sentence)))))

    def with_warnings(self, before: Sequence[str] = (), after: Sequence[str] = ()) -> "Summary":
        return replace(self, warnings=[*before, *self.warnings, *after]) if before or after else self

    def _repr_html_(self) -> str:
        def item(each: Sentence) -> str:
            source = None if each.source is None else f"source {each.source}"
            notes = ", ".join(filter(None, (source, place_in_words(each), verdict(each))))
            text = notebook.tag("span", printable(self._unwrapped(each.text)))
            return f'<li dir="{direction(each.text)}">{text} {notebook.aside(printable(notes)) if notes else ""}</li>'

        headings = filter(None, (self.focus and f"Focus: {self.focus}", topic_heading(self)))
        above = (f"<p>{notebook.tag('b', printable(heading))}</p>" for heading in headings)
        below = (notebook.tag("p", printable(f"Warning: {each}"), style="color: #b45309") for each in self.warnings)
        return notebook.block([*above, "<ol>", *map(item, self.sentences), "</ol>", *below])

    def to_row(self, id: str | int) -> dict[str, Any]:
        """Return the summary as a row of `--format jsonl`."""
        asked = {"focus": self.focus, "topic": self.topic, "topic_words": list(self.topic_words) or None}
        asked |= {"language": self.language, "answered": self.answered, "ranked_by": self.ranked_by}
        return {
            "id": id,
            **{key: value for key, value in asked.items() if value is not None},
            "summary": self.text,
            "sentences": [{key: v for key, v in vars(each).items() if v is not None} for each in self.sentences],
            "warnings": self.warnings,
            **({"usage": asdict(self.usage)} if self.usage else {}),
        }


def total_usage(usages: Iterable[Usage | None]) -> Usage | None:
    """Add up the tokens, or return None if none were counted."""
    counted = list(filter(None, usages))
    return sum(counted, Usage()) if counted else None


def quoted(candidates: Candidates, index: int, score: float) -> Sentence:
    """Return one of the candidates as a sentence of a summary."""
    return Sentence(candidates.sentences[index], *candidates.spans[index], float(score))


def cut_to(sentence: Sentence, words: int, candidates: Candidates) -> Sentence:
    """Cut a quoted sentence to that many words, its speaker's name included."""
    language, speaker = candidates.language, speaker_at(candidates.turns, sentence.start)
    label = language.count_words(with_speaker(sentence.text, speaker)) - language.count_words(sentence.text)
    text = language.first_words(sentence.text, max(words - label, 1))
    return replace(sentence, text=text, end=sentence.start + len(text))


def is_extract(sentence: Sentence, text: str) -> bool:
    """Tell whether it is the very piece of the document's text that it points at."""
    return sentence.text == text[sentence.start : sentence.end]


def is_stopgap(summary: Summary) -> bool:
    """Tell whether the document's own words stand in for a reply that never came."""
    return any(warning.startswith(WROTE_NOTHING) for warning in summary.warnings)


def placed(sentence: Sentence, whole: Candidates) -> Sentence:
    """Give the sentence its page, its times and, if it is quoted, its speaker, as far as the document has them."""
    is_said = whole.turns and is_extract(sentence, whole.text)
    speaker = speaker_at(whole.turns, sentence.start) if is_said else sentence.speaker
    return replace(sentence, **whole.document.place(sentence.start, sentence.end)._replace(speaker=speaker)._asdict())


def place_in_words(sentence: Sentence) -> str:
    """Describe a sentence's page, speaker and time."""
    time = None if sentence.start_time is None else str(timedelta(seconds=int(sentence.start_time)))
    return ", ".join(
        filter(None, (f"page {sentence.page}" if sentence.page else None, sentence.speaker, time or sentence.date))
    )


def verdict(sentence: Sentence) -> str:
    """Describe a sentence's support. It is rounded down, so that nothing below the threshold reads as 50%."""
    if sentence.support is None:
        return ""
    replaced = {"candidate": ", rewritten", "extract": ", the document's own", None: ""}[sentence.replacement]
    outcome = "supported" if sentence.support >= THRESHOLD else "not supported"
    return f"{outcome} {int(100 * sentence.support)}%{replaced}"


def verdict_mark(sentence: Sentence) -> str:
    """Return what goes before a verified sentence in plain text."""
    return f"[{words}] " if (words := verdict(sentence)) else ""


def topic_heading(summary: Summary) -> str:
    return "" if summary.topic is None else f"Topic {summary.topic}: {', '.join(summary.topic_words)}"

"""What an overview holds, and how it reads as text."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from itertools import accumulate
from typing import Any
from unicodedata import east_asian_width

from summkit.runtime import notebook
from summkit.runtime.console import printable
from summkit.summarizer.summary import Sentence, Summary, place_in_words, verdict_mark
from summkit.text import Span

SCREEN_LINES, SCREEN_COLUMNS = 40, 100
_INDENT = "    "
_HEADING_COLUMNS = 78


@dataclass(frozen=True)
class Extent:
    """How long a document is. What its file doesn't have is None."""

    words: int
    pages: int | None = None
    slides: int | None = None
    minutes: int | None = None

    def __str__(self) -> str:
        counts = ((name, getattr(self, name)) for name in ("pages", "slides", "minutes", "words"))
        return ", ".join(f"{n:,} {name[:-1] if n == 1 else name}" for name, n in counts if n is not None)


@dataclass(frozen=True)
class Section:
    """A part of a document, which is `document[start:end]`.

    Attributes:
        heading: Its own heading or, if it has none, its key phrases. A reply in a thread of mails has its sender.
        start: Its offset in the document.
        end: The offset of its end.
        summary: What it says, on one line: a sentence, or else its first items.
        sentences: The same, with the offsets of their sources and any support.
        heading_start: The offset of its heading. It is later than `start` in a first section with front matter.
        joined: The headings of the sections after it that it takes in, where the document has too many.
        page: The page or the slide on which its heading is, from 1.
        start_time: In subtitles, the second at which it starts.
        end_time: In subtitles, the second at which it ends.
        speaker: In a thread of mails, the sender.
        date: In a thread of mails, when it was sent.
    """

    heading: str
    start: int
    end: int
    summary: str
    sentences: Sequence[Sentence]
    heading_start: int
    joined: Sequence[str] = ()
    page: int | None = None
    start_time: float | None = None
    end_time: float | None = None
    speaker: str | None = None
    date: str | None = None

    @property
    def headings(self) -> str:
        """Its heading, with as many of those that it takes in as fit on a line, and the number of the rest."""
        names = list(dict.fromkeys([self.heading, *self.joined]))
        if len(names) > 2 and len({name.partition(" ")[0] for name in names}) == 1:  # Such as "Chapter".
            return f"{names[0]} … {names[-1]}"
        shown = max(bisect_right(list(accumulate(_width(name) + 3 for name in names)), _HEADING_COLUMNS), 1)
        return " / ".join(names[:shown]) + (f" (and {len(names) - shown:,} more)" if shown < len(names) else "")


@dataclass(frozen=True, kw_only=True)
class Overview(Summary):
    """A short summary, with what a reader needs beside it to know the document. `str()` gives all of it as text.

    Attributes:
        title: The document's title, or None if it has none.
        extent: Its words, and its pages, slides or minutes.
        key_phrases: Up to ten, the best first.
        sections: Its parts in order. Together they cover the whole document.
        title_span: The start and the end of the title, if it stands in the text.
        key_phrase_spans: For each key phrase, a place where the text has it.
    """

    title: str | None
    extent: Extent
    key_phrases: list[str]
    sections: list[Section]
    title_span: Span | None = None
    key_phrase_spans: Sequence[Span] = ()

    @property
    def summary(self) -> Summary:
        """The short summary alone."""
        return Summary(**{each.name: getattr(self, each.name) for each in fields(Summary)})

    def place_of(self, part: Sentence | Section) -> str:
        """Describe where a sentence or a section is."""
        if isinstance(part, Section) and part.speaker == part.heading:
            part = replace(part, speaker=None)
        words = place_in_words(part)  # type: ignore[arg-type]
        return words.replace("page", "slide", 1) if self.extent.slides else words

    def __str__(self) -> str:
        """Lay it out for a terminal. Where it would pass one screen, "…" stands for the longest sentences."""
        lines = self.text.split("\n") if self.sentences else []
        summary = [verdict_mark(each) + line for line, each in zip(lines, self.sentences, strict=True)]
        phrases = [f"Key phrases: {', '.join(self.key_phrases)}"] * bool(self.key_phrases)
        groups = [[*filter(None, [self.title]), str(self.extent)], summary, phrases]
        top = "\n\n".join("\n".join(group) for group in groups if group)
        if len(self.sections) < 2:
            return top
        room = SCREEN_LINES - 1 - sum(map(_height, top.split("\n")))
        return "\n".join([top, "", *_fitted(list(map(self._entry, self.sections)), room)])

    def _entry(self, section: Section) -> tuple[str, str]:
        said = verdict_mark(section.sentences[0]) + section.summary if section.sentences else ""
        return self._placed_headings(section), said

    def _placed_headings(self, section: Section) -> str:
        return f"{section.headings} [{words}]" if (words := self.place_of(section)) else section.headings

    def _repr_html_(self) -> str:
        def line(name: str, text: str) -> str:
            return notebook.tag(name, printable(text), dir="auto") if text else ""

        parts = (line("dt", self._placed_headings(each)) + line("dd", each.summary) for each in self.sections)
        above = line("h3", self.title or "") + notebook.aside(str(self.extent))
        return notebook.block(
            [above, super()._repr_html_(), line("p", ", ".join(self.key_phrases)), "<dl>", *parts, "</dl>"]
        )

    def to_row(self, id: str | int) -> dict[str, Any]:
        """Return the overview as a row of `--format jsonl`."""
        return super().to_row(id) | {
            "title": self.title,
            **({"title_span": list(self.title_span)} if self.title_span else {}),
            "extent": _given(self.extent),
            "key_phrases": self.key_phrases,
            "key_phrase_spans": list(map(list, self.key_phrase_spans)),
            "sections": [_given(each) | {"sentences": list(map(_given, each.sentences))} for each in self.sections],
        }


def _given(value: object) -> dict[str, Any]:
    return {name: each for name, each in vars(value).items() if each is not None and each != ()}


def _fitted(entries: Sequence[tuple[str, str]], room: int) -> list[str]:
    """Set each sentence under its heading or, to fit that many lines, after it. Only then are the longest left out."""
    lines = [line for heading, text in entries for line in (heading, text and _INDENT + text) if line]
    if sum(map(_height, lines)) > room:
        lines = [f"- {heading} — {text}" if text else f"- {heading}" for heading, text in entries]
        for longest in sorted(range(len(lines)), key=lambda n: -_height(lines[n])):
            if sum(map(_height, lines)) > room and _height(lines[longest]) > 2:
                lines[longest] = f"- {entries[longest][0]} — …"  # Half a sentence could say the opposite of the whole.
    return lines


def _height(line: str) -> int:
    return max(-(-_width(line) // SCREEN_COLUMNS), 1)


def _width(text: str) -> int:
    """Count a terminal's columns, of which a Chinese or Japanese character takes two."""
    return len(text) + sum(east_asian_width(each) in "WF" for each in text)

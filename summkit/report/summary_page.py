"""A page that shows each summary beside its document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from summkit.data.example import Example
from summkit.report.pages import fill
from summkit.summarizer import Sentence, Summarizer, Summary
from summkit.summarizer.run_on import in_pieces
from summkit.text import Document
from summkit.text.blocks import Place, Role, Structured
from summkit.text.body import Body, body_of

_TOPICS_SHOWN = 5
_TOPIC_WORDS = 6


@dataclass(frozen=True)
class Piece:
    """A sentence of the document, with the space before it."""

    before: str
    text: str
    start: int
    score: float | None
    shade: int
    """From 0 to 9."""
    cited_by: list[int]
    """Numbers of summary sentences, from 1."""
    role: Role | None
    """That of a sentence which could not be picked."""
    label: str
    """The page or the speaker, where either changes."""


def render(summarizer: Summarizer, name: str, results: Iterable[tuple[Example, Summary]]) -> Iterator[str]:
    """The page in pieces, a document at a time."""
    topics = None
    if getattr(summarizer, "topic_model", None):
        from summkit.evaluation.topics import TopicReport

        topics = TopicReport(summarizer, name)
    sections = (_section(summarizer, example, summary, topics) for example, summary in results)
    return fill("summary_page.html", model=name, sections=sections)


def _section(summarizer: Summarizer, example: Example, summary: Summary, topics: Any) -> dict[str, Any]:
    document = Document.split(example.document, summarizer.splitter)
    body = body_of(document, summarizer._readable, with_headings=False)
    if len(summary.document_scores) > len(body.outline.roles if isinstance(body, Body) else body.spans):
        body = body_of(in_pieces(document, summarizer.splitter), summarizer._readable, with_headings=False)
    shown = []
    if topics and document.spans:
        words, (found,) = topics.top_words(_TOPIC_WORDS), topics.mixtures([example])
        shown = sorted(zip(found["mixture"], words, strict=True), reverse=True)[:_TOPICS_SHOWN]
    return {
        "id": str(example.id),
        "summary": summary,
        "summary_words": len(summary.text.split()),
        "words": len(document.text.split()),
        "pieces": _pieces(body, summary),
        "places": [_place(each) for each in summary.sentences],
        "topics": shown,
    }


def _place(sentence: Sentence) -> str:
    time = None if sentence.start_time is None else str(timedelta(seconds=int(sentence.start_time)))
    return ", ".join(filter(None, (f"page {sentence.page}" if sentence.page else None, sentence.speaker, time)))


def _pieces(body: Document, summary: Summary) -> Iterator[Piece]:
    document, roles = body, dict[int, Role]()
    if isinstance(body, Body):
        document, roles = body.outline.document, dict(enumerate(body.outline.roles))
        for index in body.origins:
            del roles[index]
    cited: dict[int, list[int]] = {}
    for number, sentence in enumerate(summary.sentences, start=1):
        cited.setdefault(sentence.start, []).append(number)
    text, scores = document.text, summary.document_scores
    lowest, highest = min(scores, default=0), max(scores, default=0)
    position, page, speaker = 0, 0, None
    for index, (start, end) in enumerate(document.spans):
        score = scores[index] if len(scores) and index not in roles else None
        shade = 0 if score is None else round(9 * (score - lowest) / (highest - lowest or 1))
        place = text.place(start, end) if isinstance(text, Structured) else Place()
        label = f"page {place.page}" if (place.page or 0) > page else place.speaker if place.speaker != speaker else ""
        page, speaker = max(page, place.page or 0), place.speaker
        numbers = cited.get(start, [])
        yield Piece(text[position:start], text[start:end], start, score, shade, numbers, roles.get(index), label or "")
        position = end

"""A page that shows each summary beside its document."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from summkit.data.example import Example
from summkit.report.pages import fill
from summkit.summarizer import Summarizer, Summary
from summkit.summarizer.run_on import in_pieces
from summkit.text import Document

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
    if len(summary.document_scores) > len(document.spans):
        document = in_pieces(document, summarizer.splitter)
    shown = []
    if topics and document.spans:
        words, (found,) = topics.top_words(_TOPIC_WORDS), topics.mixtures([example])
        shown = sorted(zip(found["mixture"], words, strict=True), reverse=True)[:_TOPICS_SHOWN]
    return {
        "id": str(example.id),
        "summary": summary,
        "summary_words": len(summary.text.split()),
        "words": len(document.text.split()),
        "pieces": _pieces(document, summary),
        "topics": shown,
    }


def _pieces(document: Document, summary: Summary) -> Iterator[Piece]:
    cited: dict[int, list[int]] = {}
    for number, sentence in enumerate(summary.sentences, start=1):
        cited.setdefault(sentence.start, []).append(number)
    scores = summary.document_scores
    lowest, highest = min(scores, default=0), max(scores, default=0)
    position = 0
    for index, (start, end) in enumerate(document.spans):
        score = scores[index] if len(scores) else None
        shade = 0 if score is None else round(9 * (score - lowest) / (highest - lowest or 1))
        yield Piece(document.text[position:start], document.text[start:end], start, score, shade, cited.get(start, []))
        position = end

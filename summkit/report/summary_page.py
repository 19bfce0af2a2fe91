"""A page that shows each summary beside its document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import accumulate, count
from typing import Any

from summkit.data.example import Example
from summkit.report.pages import fill
from summkit.summarizer import Sentence, Summarizer, Summary
from summkit.summarizer.run_on import in_pieces
from summkit.summarizer.summary import topic_heading, verdict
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


def render(summarizer: Summarizer, name: str, answers: Iterable[tuple[Example, Sequence[Summary]]]) -> Iterator[str]:
    """The page in pieces, a document at a time."""
    topics = None
    if getattr(summarizer, "topic_model", None):
        from summkit.evaluation.topics import TopicReport

        topics = TopicReport(summarizer, name)
    sections = (_section(summarizer, example, summaries, topics) for example, summaries in answers)
    return fill("summary_page.html", model=name, sections=sections)


def _section(summarizer: Summarizer, example: Example, summaries: Sequence[Summary], topics: Any) -> dict[str, Any]:
    document = summarizer._document(example)
    body = body_of(document, summarizer._readable, with_headings=False)
    if len(summaries[0].document_scores) > len(body.outline.roles if isinstance(body, Body) else body.spans):
        body = body_of(in_pieces(document, summarizer.splitter), summarizer._readable, with_headings=False)
    shown = []
    if topics and document.spans:
        words, (found,) = topics.top_words(_TOPIC_WORDS), topics.mixtures([example])
        shown = sorted(zip(found["mixture"], count(), words, strict=False), reverse=True)[:_TOPICS_SHOWN]
    sentences = [sentence for summary in summaries for sentence in summary.sentences]
    # Each of several summaries scores the sentences in its own way.
    scores = summaries[0].document_scores if len(summaries) == 1 else ()
    firsts = accumulate((len(summary.sentences) for summary in summaries), initial=1)
    return {
        "id": str(example.id),
        "focus": example.request.focus,
        "summaries": [
            (topic_heading(each), first, each.sentences) for each, first in zip(summaries, firsts, strict=False)
        ],
        "warnings": list(dict.fromkeys(warning for summary in summaries for warning in summary.warnings)),
        "scored": len(scores) > 0,
        "summary_words": sum(len(summary.text.split()) for summary in summaries),
        "words": len(document.text.split()),
        "pieces": _pieces(body, sentences, scores),
        "places": list(map(_place, sentences)),
        "verdicts": list(map(verdict, sentences)),
        "topics": shown,
    }


def _place(sentence: Sentence) -> str:
    time = None if sentence.start_time is None else str(timedelta(seconds=int(sentence.start_time)))
    return ", ".join(filter(None, (f"page {sentence.page}" if sentence.page else None, sentence.speaker, time)))


def _pieces(body: Document, sentences: Sequence[Sentence], scores: Sequence[float]) -> Iterator[Piece]:
    document, roles = body, dict[int, Role]()
    if isinstance(body, Body):
        document, roles = body.outline.document, dict(enumerate(body.outline.roles))
        for index in body.origins:
            del roles[index]
    cited: dict[int, list[int]] = {}
    for number, sentence in enumerate(sentences, start=1):
        cited.setdefault(sentence.start, []).append(number)
    text = document.text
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

"""A page that shows each summary beside its document."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress
from typing import Any

from summkit.api.report.pages import fill
from summkit.documents.example import Example
from summkit.summarizer import Sentence, Summarizer, Summary, pipeline
from summkit.summarizer.summary import place_in_words, topic_heading, verdict
from summkit.text import Candidates
from summkit.text.digests.pool import source_name
from summkit.text.document import Document, Role
from summkit.text.run_on import in_pieces
from summkit.text.structure.outline import prose_candidates

_TOPICS_SHOWN = 5
_TOPIC_WORDS = 6
_SOURCES_SHOWN = 20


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


@dataclass(frozen=True)
class Column:
    """A document. One of several has a name, and a mark that sets its anchors apart."""

    name: str
    mark: str
    document: Candidates
    pieces: Iterator[Piece]


@dataclass(frozen=True)
class Topic:
    number: int
    words: Sequence[str]
    share: float
    """Of the document, from 0 to 1."""
    followed: bool
    """Whether a summary was steered to it."""


def render(summarizer: Summarizer, name: str, answers: Iterable[tuple[Example, Sequence[Summary]]]) -> Iterator[str]:
    """The page in pieces, a document at a time."""
    topics = None
    if getattr(summarizer, "topic_model", None):
        from summkit.topics.description import TopicReport

        topics = TopicReport(summarizer, name)
    sections = (_section(summarizer, example, summaries, topics) for example, summaries in answers)
    return fill("summary_page.html", model=name, sections=sections)


def _section(summarizer: Summarizer, example: Example, summaries: Sequence[Summary], topics: Any) -> dict[str, Any]:
    document, sources = pipeline.split(summarizer, example), example.sources or ()
    sentences = [sentence for summary in summaries for sentence in summary.sentences]
    # Each of several summaries scores the sentences in its own way.
    scores = summaries[0].document_scores if len(summaries) == 1 else ()
    if document.members:
        columns = list(_sources(document, sources, sentences, scores))
    else:
        body = _body(summarizer, document, len(summaries[0].document_scores))
        columns = [Column("", "", body, _pieces(body, dict(enumerate(sentences, start=1)), scores, scores))]
    firsts = accumulate((len(summary.sentences) for summary in summaries), initial=1)
    return {
        "id": str(example.id),
        "focus": example.request.focus,
        "summaries": [(topic_heading(each), first, each) for each, first in zip(summaries, firsts, strict=False)],
        "warnings": list(dict.fromkeys(warning for summary in summaries for warning in summary.warnings)),
        "scored": len(scores) > 0,
        "summary_words": sum(document.language.count_words(summary.text) for summary in summaries),
        "words": document.language.count_words(document.text),
        "columns": columns,
        "sources": len(sources),
        "places": [_place(sentence, sources) for sentence in sentences],
        "verdicts": list(map(verdict, sentences)),
        "topics": _topics(topics, example, summaries) if topics and document.spans else [],
    }


def _topics(report: Any, example: Example, summaries: Sequence[Summary]) -> list[Topic]:
    """The document's largest, and any other that a summary was steered to."""
    words, (found,) = report.top_words(_TOPIC_WORDS), report.shares([example])
    followed = {summary.topic for summary in summaries}
    topics = [Topic(number, words[number], share, number in followed) for number, share in enumerate(found["mixture"])]
    topics.sort(key=lambda topic: -topic.share)
    return [topic for rank, topic in enumerate(topics) if (rank < _TOPICS_SHOWN and topic.share) or topic.followed]


def _body(summarizer: Summarizer, document: Candidates, scored: int) -> Candidates:
    """With more scores than sentences, it ran on and was summarized in pieces."""
    body = prose_candidates(document, summarizer.traits.readable, with_headings=False)
    if scored > len(body.outline.roles if body.outline else body.spans):
        return prose_candidates(
            in_pieces(document, summarizer.splitter), summarizer.traits.readable, with_headings=False
        )
    return body


def _sources(
    pool: Candidates, sources: Sequence[Document], sentences: Sequence[Sentence], scores: Sequence[float]
) -> Iterator[Column]:
    """Those that the digest draws on come first. Of a large set, only those are shown."""
    cited = dict.fromkeys(sentence.source or 0 for sentence in sentences)
    others = sorted(each.place for each in pool.members) if len(pool.members) <= _SOURCES_SHOWN else []
    extremes = min(scores, default=0), max(scores, default=0)
    members = {each.place: each for each in pool.members}
    for place in cited | dict.fromkeys(others):
        _, body, _, _, first = members[place]
        assert body.outline
        own = {number: each for number, each in enumerate(sentences, start=1) if each.source == place}
        pieces = _pieces(body, own, scores[first : first + len(body.outline.roles)], extremes)
        yield Column(source_name(sources, place), f"in{place}", body, pieces)


def _place(sentence: Sentence, sources: Sequence[Document]) -> str:
    source = source_name(sources, sentence.source or 0) if sources else None
    return ", ".join(filter(None, (source, place_in_words(sentence))))


def _pieces(
    body: Candidates, sentences: Mapping[int, Sentence], scores: Sequence[float], scale: Sequence[float]
) -> Iterator[Piece]:
    """`sentences` are by their numbers in the summary. The shades run from the lowest of `scale` to its highest."""
    spans, roles = body.spans, dict[int, Role]()
    if body.outline:
        spans, roles = body.outline.spans, dict(enumerate(body.outline.roles))
        for index in compress(body.origins, body.eligible):
            del roles[index]
    cited: dict[int, list[int]] = {}
    for number, sentence in sentences.items():
        cited.setdefault(sentence.start, []).append(number)
    text = body.text
    lowest, highest = min(scale, default=0), max(scale, default=0)
    position, page, speaker = 0, 0, None
    for index, (start, end) in enumerate(spans):
        score = scores[index] if len(scores) and index not in roles else None
        shade = 0 if score is None else round(9 * (score - lowest) / (highest - lowest or 1))
        place = body.document.place(start, end)
        label = f"page {place.page}" if (place.page or 0) > page else place.speaker if place.speaker != speaker else ""
        page, speaker = max(page, place.page or 0), place.speaker
        numbers = cited.get(start, [])
        yield Piece(text[position:start], text[start:end], start, score, shade, numbers, roles.get(index), label or "")
        position = end

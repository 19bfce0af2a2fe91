"""A page that shows each summary beside its document."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, compress
from operator import itemgetter
from typing import Any

from summkit.api.report.pages import fill
from summkit.documents.example import Example
from summkit.summarizer import Overview, Sentence, Summarizer, Summary, pipeline
from summkit.summarizer.focus.following import focus_first
from summkit.summarizer.ranking import DEFAULT_METHOD
from summkit.summarizer.summary import place_in_words, topic_heading, verdict
from summkit.text import Candidates
from summkit.text.digests.pool import source_name
from summkit.text.run_on import in_pieces
from summkit.text.structure.outline import prose_candidates

MODEL_LABELS = {DEFAULT_METHOD: "the default method"}
TOPICS_SHOWN = 5
_SOURCES_SHOWN = 20


def render(summarizer: Summarizer, name: str, answers: Iterable[tuple[Example, Sequence[Summary]]]) -> Iterator[str]:
    """Yield the page in pieces, a document at a time."""
    topics = None
    if getattr(summarizer, "topic_model", None):
        from summkit.topics.description import TopicReport

        topics = TopicReport(summarizer, name)
    sections = (_section(summarizer, example, summaries, topics) for example, summaries in answers)
    return fill("summary_page.html", model=MODEL_LABELS.get(name, name), sections=sections, verdict=verdict)


def _section(summarizer: Summarizer, example: Example, summaries: Sequence[Summary], topics: Any) -> dict[str, Any]:
    whole, sources = pipeline.split(summarizer, example), example.sources or ()
    sentences = [sentence for summary in summaries for sentence in summary.sentences]
    scores = summaries[0].document_scores if len(summaries) == 1 else ()  # Each of several has scores of its own.
    lowest, highest = min(scores, default=0), max(scores, default=0)
    shaded = [(score, round(9 * (score - lowest) / (highest - lowest or 1))) for score in scores]
    overview = summaries[0] if isinstance(summaries[0], Overview) else None
    documents = _documents(summarizer, whole, sentences, len(summaries[0].document_scores))
    targets = _targets(overview, documents[0][1]) if overview else {}
    columns = [
        {
            "name": "" if source is None else source_name(sources, source),
            "mark": "" if source is None else f"in{source}",
            "document": document,
            "pieces": _pieces(document, source, sentences, shaded[first:]),
        }
        for source, document, first in documents
    ]
    firsts = accumulate((len(summary.sentences) for summary in summaries), initial=1)
    names = [source_name(sources, each.source or 0) if sources else "" for each in sentences]
    places = map(overview.place_of if overview else place_in_words, sentences)
    return {
        "id": str(example.id),
        "focus": example.request.focus,
        "ranked_by": summaries[0].ranked_by,
        "unanswered": all(each.answered is False for each in summaries),
        "overview": overview,
        "targets": targets,
        "linked": set(targets.values()),
        "summaries": [(topic_heading(each), first, each) for each, first in zip(summaries, firsts, strict=False)],
        "warnings": focus_first(warning for summary in summaries for warning in summary.warnings),
        "scored": bool(shaded),
        "summary_words": sum(whole.language.count_words(summary.text) for summary in summaries),
        "words": overview.extent.words if overview else whole.language.count_words(whole.text),
        "columns": columns,
        "sources": len(sources),
        "places": [", ".join(filter(None, pair)) for pair in zip(names, places, strict=True)],
        "verdicts": list(map(verdict, sentences)),
        "topics": list(_topics(topics, example, summaries)) if topics and whole.spans else [],
    }


def _documents(
    summarizer: Summarizer, whole: Candidates, sentences: Sequence[Sentence], scored: int
) -> list[tuple[int | None, Candidates, int]]:
    """Return the documents to show, each with its place in a digest and the number of its first score."""
    if members := {each.place: (each.place, each.candidates, each.first_origin) for each in whole.members}:
        # Those that the digest draws on come first. Of a large set, only those are shown.
        others = sorted(members) if len(members) <= _SOURCES_SHOWN else []
        return [members[place] for place in dict.fromkeys([*(each.source or 0 for each in sentences), *others])]
    prose = prose_candidates(whole, summarizer.traits.readable, with_headings=False)
    if scored > len((prose.outline or prose).spans):  # The text ran on, and was summarized in pieces.
        prose = prose_candidates(in_pieces(whole, summarizer.splitter), summarizer.traits.readable, with_headings=False)
    return [(None, prose, 0)]


def _targets(overview: Overview, document: Candidates) -> dict[int, int]:
    """Map the offset of each part of an overview to the start of the sentence that its link leads to."""
    spans = (document.outline or document).spans
    offsets = [(overview.title_span or (0, 0))[0], *(start for start, _ in overview.key_phrase_spans)]
    offsets += [each.heading_start for each in overview.sections]
    offsets += [each.start for section in overview.sections for each in section.sentences]
    last = len(spans) - 1
    return {at: spans[min(bisect_right(spans, at, key=itemgetter(1)), last)][0] if spans else 0 for at in offsets}


def _pieces(
    document: Candidates, source: int | None, sentences: Sequence[Sentence], shaded: Sequence[tuple[float, int]]
) -> Iterator[dict[str, Any]]:
    """Describe each sentence of a document. One that could not be picked has its role instead of a score."""
    eligible = set(compress(document.origins, document.eligible))
    cited_by: dict[int, list[int]] = {}
    for number, sentence in enumerate(sentences, start=1):
        if sentence.source == source:
            cited_by.setdefault(sentence.start, []).append(number)
    position, page, speaker = 0, 0, None
    for index, (start, end) in enumerate((document.outline or document).spans):
        role = document.outline.roles[index] if document.outline and index not in eligible else None
        score, shade = shaded[index] if shaded and not role else (None, 0)
        place = document.document.place(start, end)
        label = f"page {place.page}" if (place.page or 0) > page else place.speaker if place.speaker != speaker else ""
        texts = {"before": document.text[position:start], "text": document.text[start:end], "label": label}
        yield texts | {"start": start, "score": score, "shade": shade, "role": role, "cited_by": cited_by.get(start)}
        position, page, speaker = end, max(page, place.page or 0), place.speaker


def _topics(report: Any, example: Example, summaries: Sequence[Summary]) -> Iterator[dict[str, Any]]:
    """Describe the document's largest topics, and any other that a summary was steered to."""
    words, (found,) = report.top_words(6), report.shares([example])
    for rank, (number, share) in enumerate(sorted(enumerate(found["mixture"]), key=lambda pair: -pair[1])):
        followed = any(summary.topic == number for summary in summaries)
        if followed or (rank < TOPICS_SHOWN and share):
            yield {"number": number, "words": words[number], "share": share, "followed": followed}

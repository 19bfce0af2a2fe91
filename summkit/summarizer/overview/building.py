"""The path from a document to its overview. All its parts share one split, one outline and one table of terms."""

import math
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, pairwise, repeat
from operator import itemgetter

import numpy as np

from summkit.config.registry import base_class
from summkit.runtime.batching import chunks
from summkit.summarizer import pipeline
from summkit.summarizer.model import Model
from summkit.summarizer.options import DEFAULT_METHOD, Length, Options
from summkit.summarizer.overview.result import Extent, Overview, Section
from summkit.summarizer.overview.section_sentences import best_sentences, plainness
from summkit.summarizer.summary import Sentence, Summary, placed, quoted, total_usage
from summkit.summarizer.verification import Verifier
from summkit.text import Candidates, Span
from summkit.text.key_phrases import key_phrases, part_phrases
from summkit.text.run_on import in_pieces, runs_on
from summkit.text.structure import sections as own
from summkit.text.structure.outline import prose_candidates
from summkit.text.structure.segments import segment_starts
from summkit.text.structure.titles import title_of
from summkit.text.tokens import has_words

MOST_SECTIONS = 10
MOST_PHRASES = 10
_HEADING_PHRASES = 3
_LISTED_CHARACTERS = 150
_PLAIN = 0.05
_LISTED_ROLES = ({"item", "body", "turn"}, {"heading", "caption"}, {"table", "note"})
_IN_PIECES = "The text runs on without a sentence end, so pieces of it were chosen."


def overviews(model: Model, documents: Iterable[Candidates], options: Options) -> Iterator[Overview]:
    """Lazily make each document's overview. Any model but the default method also picks or writes for the sections."""
    for batch in chunks(documents, lambda whole: len(whole.text), pipeline.BATCH_CHARACTERS, model.window):
        divided = [_Divided.of(model, whole) for whole in batch]
        # A ranker would find the same candidates, so it is given those, with the terms that they have counted.
        reuses = model.traits.ranks and model.traits.readable and not options.verifies
        summaries = list(pipeline.summarize_split(model, [d.prose if reuses else d.whole for d in divided], options))
        if type(model) is base_class("summarizer").by_name(DEFAULT_METHOD):
            lines = [each.picked(summary) for each, summary in zip(divided, summaries, strict=True)]
        else:
            lines = _by_model(model, divided, summaries, options)
        for each, summary, own_lines in zip(divided, summaries, lines, strict=True):
            yield each.overview(summary, own_lines, options.verifies)


def _by_model(
    model: Model, divided: Sequence["_Divided"], summaries: Sequence[Summary], options: Options
) -> list[list[Summary]]:
    """Have the model summarize each section in a sentence, as if it were a document. All are batched together."""
    parts = [each.for_model(summary, model.traits.ranks) for each, summary in zip(divided, summaries, strict=True)]
    verifier = Verifier(model, replace(options, sentences=1, words=None, ratio=None)) if options.verifies else None
    made = list[Summary]()
    for batch in chunks(filter(None, chain(*parts)), lambda _: 1, model.window, model.window):
        for part, line in zip(batch, model.summarize_batch(batch, Length(sentences=1)), strict=True):
            made.append(verifier(line, part, lambda read: read) if verifier else line)
    lines = iter(made)
    return [[next(lines) if part else Summary([]) for part in each] for each in parts]


@dataclass(frozen=True)
class _Divided:
    """A document with all of its sentences, and with those that are prose or headings."""

    whole: Candidates
    prose: Candidates

    @classmethod
    def of(cls, model: Model, whole: Candidates) -> "_Divided":
        if runs_on(whole, max((end - start for start, end in whole.spans), default=0)):
            pieces = in_pieces(whole, model.splitter)
            whole = pieces.but(warnings=[*whole.warnings, _IN_PIECES]) if pieces.spans != whole.spans else whole
        return cls(whole, prose_candidates(whole, readable=True, with_headings=True))

    @cached_property
    def sections(self) -> list[own.Section]:
        """The document's own divisions, or else the stretches on one subject."""
        prose = self.prose
        if not (prose.spans and has_words(prose.text)):
            return []
        if found := own.sections(prose, MOST_SECTIONS):
            return found
        starts = [prose.spans[first][0] for first in segment_starts(prose, MOST_SECTIONS)]
        return [own.Section("", start, end) for start, end in pairwise([*starts, len(prose.text)])]

    @cached_property
    def parts(self) -> list[range]:
        """Each section's sentences."""
        return [_within(self.prose.spans, each.start, each.end) for each in self.sections]

    @cached_property
    def headings(self) -> list[str]:
        """Each section's own heading, or else its key phrases."""
        bare = [part for part, each in zip(self.parts, self.sections, strict=True) if not each.heading]
        made = iter(
            ", ".join(each.text for each in found) for found in part_phrases(self.prose, bare, _HEADING_PHRASES)
        )
        return [each.heading or next(made) or f"Part {n}" for n, each in enumerate(self.sections, start=1)]

    def picked(self, summary: Summary) -> list[Summary]:
        """Pick each section's sentence by its terms."""
        if not self.sections:
            return []
        prose = self.prose
        scores = (
            np.array(summary.document_scores)[prose.origins] if summary.document_scores else np.ones(len(prose.spans))
        )
        found = best_sentences(prose, self.parts, self.headings, scores + 0.01, self._said(summary))
        lines = [[quoted(prose, *each)] if each else [] for each in found]
        # One short bullet says less than a line of them.
        return [
            Summary([s for s in line if prose.language.ends_sentence(s.text) or len(s.text) > _LISTED_CHARACTERS / 2])
            for line in lines
        ]

    def for_model(self, summary: Summary, ranks: bool) -> list[Candidates | None]:
        """Return what a model reads of each section, or None if it has no prose. A ranker can't repeat the summary."""
        said, parts = self._said(summary) if ranks else set(), list[Candidates | None]()
        for part in self.parts:
            wanted = [index for index in part if self.prose.eligible[index]]
            wanted = [index for index in wanted if index not in said] or wanted
            parts.append(self.prose.only(wanted) if wanted else None)
        # Finding the document's names and numbers once serves all of a writer's checks.
        return parts if ranks else [part and part.but(facts=self.prose.facts) for part in parts]

    def overview(self, summary: Summary, lines: Sequence[Summary], verified: bool) -> Overview:
        title = title_of(self.prose) if self.sections else None
        phrases = key_phrases(self.prose, MOST_PHRASES, title.text if title else "") if self.sections else []
        # An extract may open with the title and list the chapters, which have their own places here.
        names = [title.text if title else "", *self.headings]
        shown = {tuple(self.whole.language.words(name)) for name in names}
        sentences = [each for each in summary.sentences if tuple(self.whole.language.words(each.text)) not in shown]
        # The first section takes in the front matter, and each the back matter after it, so that nothing is in none.
        edges = pairwise([0, *(each.start for each in self.sections[1:]), len(self.whole.text)])
        summary = replace(
            summary,
            sentences=sentences or summary.sentences,
            warnings=[*summary.warnings, *_section_warnings(lines)],
            usage=total_usage(each.usage for each in (summary, *lines)),
        )
        return Overview(
            **vars(summary),
            title=title.text if title else None,
            title_span=title.span if title else None,
            extent=self._extent(),
            key_phrases=[each.text for each in phrases],
            key_phrase_spans=[each.span for each in phrases],
            sections=list(map(self._section, self.sections, self.headings, lines, repeat(verified), edges)),
        )

    def _said(self, summary: Summary) -> set[int]:
        return {max(self.prose.sentence_at(each.start), 0) for each in summary.sentences}

    def _section(self, section: own.Section, heading: str, line: Summary, verified: bool, span: Span) -> Section:
        sentences = [placed(each, self.prose) for each in line.sentences or self._items(section)]
        if verified:  # What has no support yet is the document's own words.
            sentences = [replace(each, support=1.0) if each.support is None else each for each in sentences]
        place = self.whole.document.place(section.start, section.end)
        # Whoever happens to speak first is no part of a place, but the sender of a mail is, and is named only there.
        place = place if place.date else place._replace(speaker=None)
        shown = [replace(each, speaker=None) if each.speaker == place.speaker else each for each in sentences]
        text = re.sub(r"[.,;:]?\n", "; ", Summary(shown).text)
        return Section(heading, *span, text, sentences, section.start, section.joined, **place._asdict())

    def _items(self, section: own.Section) -> list[Sentence]:
        """Return a line's worth of the first items, subheadings or table rows of a section that has no sentence."""
        outline = self.prose.outline
        assert outline
        inside = _within(outline.spans, section.start, section.end)
        for roles in _LISTED_ROLES:
            items, room = list[Sentence](), _LISTED_CHARACTERS
            for index in (n for n in inside if outline.roles[n] in roles):
                text = outline.sentences[index]
                if items and len(text) > room:
                    break
                if (
                    plainness(text) > _PLAIN
                    and len(text) > 2
                    and text[-1] != ":"
                    and " ".join(text.split()) not in section.heading
                ):
                    items.append(Sentence(text, *outline.spans[index], 0.0))
                    room -= len(text) + 2
            if items:
                return items
        return []

    def _extent(self) -> Extent:
        document = self.whole.document
        pages = max((mark.place.page or 0 for mark in document.marks), default=0) or None
        seconds = max((mark.place.end_time or 0 for mark in document.marks), default=0)
        words, minutes = self.whole.language.count_words(document.text), math.ceil(seconds / 60) or None
        return Extent(words, minutes=minutes, **{"slides" if document.is_slides else "pages": pages})


def _within(spans: Sequence[Span], start: int, end: int) -> range:
    return range(*(bisect_left(spans, offset, key=itemgetter(0)) for offset in (start, end)))


def _section_warnings(lines: Sequence[Summary]) -> Iterator[str]:
    """Name the section in each warning. Of those that differ only in their numbers, the first stands for all."""
    kinds: dict[str, list[tuple[int, str]]] = {}
    for number, line in enumerate(lines, start=1):
        for warning in line.warnings:
            kind = warning if ":" in warning else re.sub(r"\d[\d,]*", "", warning)
            kinds.setdefault(kind, []).append((number, warning))
    for (number, warning), *rest in kinds.values():
        likewise = f", and likewise {', '.join(str(each) for each, _ in rest)}" if rest else ""
        yield f"{warning} (Section {number}{likewise}.)"

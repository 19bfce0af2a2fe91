"""The path from a document to its overview. All its parts share one split, one outline and one table of terms."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise

from summkit.runtime.batching import chunks
from summkit.summarizer import pipeline
from summkit.summarizer.model import Model
from summkit.summarizer.options import Length, Options
from summkit.summarizer.overview.parts import Part, parts_of
from summkit.summarizer.overview.result import Extent, Overview, Section
from summkit.summarizer.overview.section_sentences import best_sentences, first_items
from summkit.summarizer.summary import Sentence, Summary, placed, total_usage
from summkit.summarizer.verification import Verifier
from summkit.text import Candidates, Span
from summkit.text.phrases.key_phrases import key_phrases
from summkit.text.run_on import in_pieces, runs_on
from summkit.text.structure.lists import as_list
from summkit.text.structure.outline import is_agenda, prose_candidates
from summkit.text.structure.titles import Title, title_of
from summkit.text.tokens import has_words

MOST_PHRASES = 10
_IN_PIECES = "The text runs on without a sentence end, so pieces of it were chosen."


def overviews(model: Model, documents: Iterable[Candidates], options: Options) -> Iterator[Overview]:
    """Lazily make each document's overview. Any model but the default method also picks or writes for the sections."""
    # A ranker would find the same candidates again, so it is given those, and their terms are counted once.
    takes_prose = model.traits.ranks and model.traits.readable and not options.verifies
    if is_default := model.is_default_method():  # Its own length is short, and suits the kind of document.
        options = replace(options, overview=False)
    for batch in chunks(documents, lambda whole: len(whole.text), pipeline.BATCH_CHARACTERS, model.window):
        drafts = [_Draft(model, whole) for whole in batch]
        given = [d.prose.but(term_counts=d.prose.term_counts) if takes_prose else d.whole for d in drafts]
        summaries = list(pipeline.summarize_split(model, [each.but(is_headed=True) for each in given], options))
        if is_default:
            lines = [best_sentences(d.quotable, d.parts, summary) for d, summary in zip(drafts, summaries, strict=True)]
        else:
            lines = _by_model(model, drafts, summaries, options)
        for draft, summary, own_lines in zip(drafts, summaries, lines, strict=True):
            yield draft.overview(summary, own_lines, options.verifies)


class _Draft:
    """What an overview takes from its document with no model: the prose and headings, the title and the parts."""

    def __init__(self, model: Model, whole: Candidates) -> None:
        if runs_on(whole, max((end - start for start, end in whole.spans), default=0)):
            pieces = in_pieces(whole, model.splitter)
            whole = pieces.but(warnings=[*whole.warnings, _IN_PIECES]) if pieces.spans != whole.spans else whole
        self.whole, self.prose = whole, prose_candidates(whole, readable=True, with_headings=True)
        has_text = bool(self.prose.spans) and has_words(whole.text)
        self.title = (has_text and title_of(self.prose)) or Title("", None)
        self.parts = parts_of(self.prose, self.title.text) if has_text else []

    @cached_property
    def quotable(self) -> Candidates:
        """The prose, in which the items of slides or of an agenda count as sentences, and their boilerplate doesn't."""
        prose = self.prose
        if not (
            self.parts and prose.outline and (prose.document.is_slides or is_agenda(prose.document, prose.outline))
        ):
            return prose
        return as_list(prose).without({index for index, wanted in enumerate(prose.eligible) if not wanted})

    def for_model(self, summary: Summary, ranks: bool) -> list[Candidates | None]:
        """Return what a model reads of each section, or None if it has no prose. A ranker can't repeat the summary."""
        prose, read = self.prose, list[Candidates | None]()
        said = {prose.sentence_at(each.start) for each in summary.sentences if ranks}
        for part in self.parts:
            wanted = [index for index in part.sentences if prose.eligible[index]]
            read.append(prose.only([index for index in wanted if index not in said] or wanted) if wanted else None)
        # The document's names and numbers are found once for all of a writer's checks.
        return read if ranks else [each and each.but(facts=prose.facts) for each in read]

    def overview(self, summary: Summary, lines: Sequence[Summary], verified: bool) -> Overview:
        phrases = key_phrases(self.prose, MOST_PHRASES, self.title.text) if self.parts else []
        # The first section takes in the front matter, and each the back matter after it, so that nothing is in none.
        edges = pairwise([0, *(each.section.start for each in self.parts[1:]), len(self.whole.text)])
        said = (
            [each for each in line.sentences if each.text not in part.section.heading]
            or first_items(self.quotable, part, self.parts)
            for part, line in zip(self.parts, lines, strict=True)
        )
        summary = replace(
            summary,
            sentences=self._without_headings(summary.sentences) or summary.sentences,
            warnings=[*summary.warnings, *_section_warnings(lines)],
            usage=total_usage(each.usage for each in (summary, *lines)),
        )
        return Overview(
            **vars(summary),
            title=self.title.text or None,
            title_span=self.title.span,
            extent=_extent(self.whole),
            key_phrases=[each.text for each in phrases],
            key_phrase_spans=[each.span for each in phrases],
            sections=[self._section(*each, verified) for each in zip(self.parts, said, edges, strict=False)],
        )

    def _without_headings(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """Leave out the title and the headings, which an extract may have, and which have their own places here."""
        words = self.whole.language.words
        headings = [words(name) for section, _ in self.parts for name in (section.heading, *section.joined)]
        title = set(words(self.title.text))
        rest = (each for each in sentences if (each.start, each.end) != self.title.span)
        return [each for each in rest if not (title.issuperset(own := words(each.text)) or own in headings)]

    def _section(self, part: Part, sentences: Sequence[Sentence], span: Span, verified: bool) -> Section:
        own, sentences = part.section, [placed(each, self.prose) for each in sentences]
        if verified:  # What has no support yet is the document's own words.
            sentences = [replace(each, support=1.0) if each.support is None else each for each in sentences]
        place = self.whole.document.place(own.start, own.end)
        # Whoever happens to speak first is no part of a place, but the sender of a mail is, and is named only there.
        place = place if place.date else place._replace(speaker=None)
        shown = [replace(each, speaker=None) if each.speaker == place.speaker else each for each in sentences]
        text = re.sub(r"[.,;:]?\n", "; ", Summary(shown).text)
        return Section(own.heading, *span, text, sentences, own.start, own.joined, **place._asdict())


def _by_model(
    model: Model, drafts: Sequence[_Draft], summaries: Sequence[Summary], options: Options
) -> list[list[Summary]]:
    """Have the model summarize each section in a sentence, as if it were a document. All are batched together."""
    pairs = zip(drafts, summaries, strict=True)
    read = [each.for_model(summary, model.traits.ranks) if len(each.parts) > 1 else [] for each, summary in pairs]
    verifier = Verifier(model, replace(options, sentences=1, words=None, ratio=None)) if options.verifies else None
    made = list[Summary]()
    for batch in chunks(filter(None, chain(*read)), lambda _: 1, model.window, model.window):
        for part, line in zip(batch, model.summarize_batch(batch, Length(sentences=1)), strict=True):
            made.append(verifier(line, part, lambda kept: kept) if verifier else line)
    lines = iter(made)
    # A document that is all one section has been summarized already.
    return [
        [next(lines) if part else Summary([]) for part in parts] or [Summary(summary.sentences[:1])] * len(draft.parts)
        for parts, draft, summary in zip(read, drafts, summaries, strict=True)
    ]


def _extent(whole: Candidates) -> Extent:
    document = whole.document
    pages = max((mark.place.page or 0 for mark in document.marks), default=0) or None
    seconds = max((mark.place.end_time or 0 for mark in document.marks), default=0)
    words, minutes = whole.language.count_words(document.text), math.ceil(seconds / 60) or None
    return Extent(words, minutes=minutes, **{"slides" if document.is_slides else "pages": pages})


def _section_warnings(lines: Sequence[Summary]) -> Iterator[str]:
    """Name the section in each warning. Of those that differ only in their counts, the first stands for all."""
    kinds: dict[str, list[tuple[int, str]]] = {}
    for number, line in enumerate(lines, start=1):
        for warning in line.warnings:
            kind = warning if ":" in warning else re.sub(r"\d[\d,]*", "", warning)  # A colon opens a list of findings.
            kinds.setdefault(kind, []).append((number, warning))
    for (number, warning), *rest in kinds.values():
        likewise = f", and likewise {', '.join(str(each) for each, _ in rest)}" if rest else ""
        yield f"{warning} (Section {number}{likewise}.)"

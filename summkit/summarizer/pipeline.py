"""The path from a document to its summary.

1. Split the document into sentences.
2. Keep the candidates: the sentences that are prose and that bear on the request.
3. Have the model rank them, or write from them.
4. Select to the length, which rankers' and writers' base classes both do with `selection.extract`. Add the pages.
5. Verify what was written, if that was asked for.
6. Add what was asked, the warnings from reading and, in a digest, each sentence's source.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import compress

from summkit.documents.example import Example
from summkit.runtime.batching import chunks
from summkit.summarizer import digests
from summkit.summarizer.focus.following import Finding, follow_focus
from summkit.summarizer.model import Model, check_request
from summkit.summarizer.options import Length, Options
from summkit.summarizer.summary import Summary, placed
from summkit.summarizer.verification import Verifier
from summkit.text import Candidates
from summkit.text.languages.english import ENGLISH
from summkit.text.run_on import in_pieces, runs_on
from summkit.text.structure.outline import prose_candidates
from summkit.text.tokens import has_words

BATCH_CHARACTERS = 2_000_000


def summarize_split(model: Model, documents: Iterable[Candidates], options: Options) -> Iterator[Summary]:
    """Run the pipeline from step 2, a batch at a time. Each document has its own request."""
    length = options.length
    verifier = Verifier(model, options) if options.verifies else None
    for batch in chunks(documents, lambda whole: len(whole.text), BATCH_CHARACTERS, model.window):
        for whole, summary in zip(batch, _rank_or_write(model, batch, options), strict=True):
            if whole.members:
                summary = digests.arranged(summary, whole, length, model.traits)
            elif longest := _run_on_length(summary, whole, length):
                summary = _from_pieces(model, summary, whole, options, longest)
            if verifier:
                summary = verifier(summary, whole, lambda each: keep_candidates(model, each, options)[0] or each)
            yield _finished(model, summary, whole)


def split(model: Model, example: Example) -> Candidates:
    """Step 1: find the language and the sentences. The sentences of several documents are pooled."""
    return example.split(model.splitter, model.traits.language)


def keep_candidates(model: Model, whole: Candidates, options: Options) -> tuple[Candidates | None, Finding]:
    """Step 2: return the sentences that the model is to read, or None if there are none, and what was found."""
    request, traits, length = whole.request, model.traits, options.length
    found = Finding() if request.focus is None else Finding(answered=False, ranked_by="words")
    check_request(model, request, together=bool(whole.members))
    if not (whole.spans and (traits.reads_wordless or has_words(whole.text))):
        return None, found
    # A heading tells what the sentences under it are about, so a request is matched against the headings too.
    kept = prose_candidates(whole, traits.readable, traits.ranks or bool(request))
    if request.topic is not None:
        weighed, found.warnings = model.steering().weigh(kept)
        if weighed is None:
            return None, found
        kept = weighed
    if request.focus is not None:
        kept = follow_focus(kept, request.focus, found, length, picks_answers="focus" not in traits.learned)
        if options.declines and not found.answered:
            return None, found
    if whole.members and not traits.reads_all_sources:
        kept, more = digests.most_agreed(kept, length)
        found.warnings += more
    if kept.relevance is not None:
        kept = model.narrow(kept, length)
    elif request and not (traits.ranks or whole.members):
        kept = prose_candidates(whole, traits.readable, with_headings=False)
    return kept, found


def _rank_or_write(model: Model, batch: Sequence[Candidates], options: Options) -> Iterator[Summary]:
    """Steps 2 to 4. The model is given the whole batch at once, but for the documents with nothing to read."""
    kept = [keep_candidates(model, whole, options) for whole in batch]
    given = [candidates for candidates, _ in kept if candidates]
    summaries = iter(model.summarize_batch(given, options.length) if given else ())
    for candidates, found in kept:
        summary = _in_whole_document(next(summaries), candidates) if candidates else Summary([])
        if found.answered is not None:
            summary = replace(summary, answered=found.answered, ranked_by=found.ranked_by)
        yield summary.with_warnings(before=found.warnings)


def _in_whole_document(summary: Summary, kept: Candidates) -> Summary:
    """Add pages and speakers, and give a score of zero to the sentences that could not be picked."""
    if kept.turns or kept.document.marks:
        summary = replace(summary, sentences=[placed(each, kept) for each in summary.sentences])
    if not kept.outline or len(summary.document_scores) != len(kept.spans):
        return summary
    scores = [0.0] * len(kept.outline.roles)
    for origin, score in compress(zip(kept.origins, summary.document_scores, strict=True), kept.eligible):
        scores[origin] = score
    return replace(summary, document_scores=scores)


def _run_on_length(summary: Summary, whole: Candidates, length: Length) -> int:
    """Return the characters of a chosen "sentence" that is really text without sentence ends, or else 0."""
    sizes = [len(sentence.text) for sentence in summary.sentences]
    if length.words:  # The limit has cut it already, but from its start, and a request may want any part of it.
        starts = {sentence.start for sentence in summary.sentences}
        sizes = [end - start for start, end in whole.spans if start in starts] if whole.request else []
    if summary.answered is False:  # The answer may lie deep in such a text, of which a model reads only the start.
        sizes = [end - start for start, end in whole.spans]
    longest = max(sizes, default=0)
    return longest if runs_on(whole, longest) else 0


def _from_pieces(model: Model, summary: Summary, whole: Candidates, options: Options, longest: int) -> Summary:
    pieces = in_pieces(whole, model.splitter)
    if len(pieces.spans) == len(whole.spans):
        return summary
    warning = f"The text runs for {longest:,} characters without a sentence end, so pieces of it were chosen."
    return next(_rank_or_write(model, [pieces], options)).with_warnings(before=[warning])


def _finished(model: Model, summary: Summary, whole: Candidates) -> Summary:
    """Step 6: record the request, the language and the warnings from reading, and each sentence's source."""
    request, warnings = whole.request, list(whole.warnings)
    if not (whole.spans and has_words(whole.text)):
        warnings.append("The document has no words." if whole.spans else "The document is empty.")
    if request.topic is not None:
        summary = replace(summary, topic=int(request.topic), topic_words=model.steering().words(request.topic))
    if request.focus is not None:
        summary = replace(summary, focus=request.focus)
    if whole.language.code != ENGLISH.code:
        summary = replace(summary, language=whole.language.code)
    return (digests.by_source(summary, whole) if whole.members else summary).with_warnings(before=warnings)

"""The steps of the pipeline that only a summary of several documents needs."""

from collections.abc import Sequence
from dataclasses import replace

from summkit.summarizer.model import Traits
from summkit.summarizer.narrowing import CHOICE, with_answer
from summkit.summarizer.options import Length
from summkit.summarizer.selection import Selection
from summkit.summarizer.summary import Sentence, Summary, placed, quoted
from summkit.text import Candidates
from summkit.text.digests.arranging import CONDENSED_WORDS, condensed, reading_order
from summkit.text.digests.disagreement import Disagreements, with_both_sides
from summkit.text.digests.search import SENTENCE_WORDS

_REFILLED_FROM = 50


def most_agreed(pool: Candidates, length: Length) -> tuple[Candidates, list[str]]:
    """Keep enough of what the documents agree on to leave a model a choice, and warn if there was more."""
    words = max(CONDENSED_WORDS, CHOICE * (length.budget(pool) or SENTENCE_WORDS * (length.sentences or 1)))
    kept = condensed(pool if pool.relevance is None else with_answer(pool, length), words)
    if pool.term_counts.lengths[list(pool.eligible)].sum() <= words:
        return kept, []
    read = f"{len(kept.spans):,} of the {sum(pool.eligible):,} sentences"
    return kept, [f"The model was given {read}: those that the documents agree on most."]


def arranged(digest: Summary, pool: Candidates, length: Length, traits: Traits) -> Summary:
    """Add the other side of any dispute to an extract, and order it. An abstract or a thread is in order already."""
    if pool.is_thread or not (traits.ranks and digest.sentences):
        return digest
    if len(pool.members) > 1 and not traits.is_baseline:
        digest = _with_both_sides(digest, pool, length)
    if (count := len(digest.sentences)) < min(length.sentences or 0, sum(pool.eligible)):
        warning = f"The digest has {count} of the {length.sentences} sentences asked for. The rest add too little."
        digest = digest.with_warnings(after=[warning])
    sentences = {pool.sentence_at(each.start): each for each in digest.sentences}
    order = reading_order(pool, {index: each.score for index, each in sentences.items()})
    return replace(digest, sentences=[sentences[index] for index in order])


def by_source(digest: Summary, pool: Candidates) -> Summary:
    """Turn offsets in the pool into offsets in each sentence's own document."""

    def moved(sentence: Sentence) -> Sentence:
        member = pool.member_at(sentence.start)
        start, end = sentence.start - member.offset, sentence.end - member.offset
        return placed(replace(sentence, start=start, end=end, source=member.place), member.candidates)

    return replace(digest, sentences=list(map(moved, digest.sentences)))


def _with_both_sides(digest: Summary, pool: Candidates, length: Length) -> Summary:
    ranked = sorted(digest.sentences, key=lambda sentence: -sentence.score)
    sentences = {pool.sentence_at(each.start): each for each in ranked}
    budget, scores, disputes = length.budget(pool), digest.document_scores, Disagreements(pool)

    def score(index: int) -> float:
        return float(scores[pool.origins[index]]) if pool.outline and len(scores) == len(pool.outline.roles) else 0.0

    # Without a limit, the other version takes no sentence's place.
    room = length.sentences or len(pool.spans) if budget is None else budget
    picks, unshown = with_both_sides(disputes, list(sentences), room, budget is not None)
    if budget is not None and sentences.keys() - set(picks):
        picks = _refilled(disputes, picks, budget, sorted(range(len(pool.spans)), key=score, reverse=True))
    chosen = [sentences.get(n) or quoted(pool, n, score(n)) for n in picks]
    warnings = [f"Another source disagrees, but the length leaves no room for it: {pool.labelled(n)}" for n in unshown]
    return replace(digest, sentences=chosen).with_warnings(after=warnings)


def _refilled(disputes: Disagreements, picks: Sequence[int], budget: int, order: Sequence[int]) -> list[int]:
    """Use the words that a long sentence has left free, for sentences that no source disputes."""
    selection = Selection(disputes.pool, budget, in_words=True)
    selection.add([index for index in picks if index not in selection.taken])
    for index in order[:_REFILLED_FROM]:
        if (bundle := selection.bundle(index)) and not any(map(disputes.of, bundle)):
            selection.add(bundle)
    return selection.picks

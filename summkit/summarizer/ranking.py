"""From a ranking of sentences to a summary of the wanted length."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace

from summkit.summarizer import Length, Sentence, Summarizer, Summary
from summkit.summarizer.attribution import in_reading_order
from summkit.summarizer.selection import FULL_SHARE, Passage, choose
from summkit.text import Document
from summkit.text.body import Body
from summkit.text.digests.disagreement import Disagreements, with_both_sides
from summkit.text.digests.pool import Pool

DEFAULT_SENTENCES = 3
_REFILLED_FROM = 50


@dataclass(frozen=True)
class Ranking:
    order: Sequence[int]
    """Every sentence's number, the best first."""
    scores: Sequence[float]
    """Each sentence's score, in the document's order."""
    count: int = DEFAULT_SENTENCES
    """How many sentences to take when the user sets no length."""
    warnings: Sequence[str] = ()


class Settled(Ranking):
    """One whose first `count` sentences were chosen for the length already."""


class RankingSummarizer(Summarizer):
    """A summarizer that ranks sentences, and leaves the length to the rules that all of them share."""

    _reads_headings = True
    _is_baseline = False
    """A baseline takes plain text as it is, and adds nothing to its picks, so that its scores compare with anyone's."""

    @abstractmethod
    def rank(self, documents: Sequence[Document], length: Length) -> list[Ranking]: ...

    def read_everything(self) -> None:
        """Lift any limit on how much of a document is ranked."""

    def _arranged(self, digest: Summary, pool: Pool, length: Length) -> Summary:
        if len(pool.members) > 1 and not self._is_baseline:
            digest = _with_both_sides(digest, pool, length)
        if (count := len(digest.sentences)) < min(length.sentences or 0, sum(pool.candidates)):
            warning = f"The digest has {count} of the {length.sentences} sentences asked for. The rest add too little."
            digest = replace(digest, warnings=[*digest.warnings, warning])
        return in_reading_order(digest, pool)

    def summarize_batch(self, documents: Sequence[Document], length: Length) -> list[Summary]:
        rankings = self.rank(documents, length)
        return [extract(document, ranking, length) for document, ranking in zip(documents, rankings, strict=True)]


def extract(document: Document, ranking: Ranking, length: Length, source: Document | None = None) -> Summary:
    """Take the best sentences within `length`, and put them in the document's order.

    If the document is itself a summary, a ratio is a share of its `source`.
    """
    budget = length._budget(source or document)
    count, chosen = length.sentences or ranking.count, []
    if isinstance(document, Body):
        if length.words and document.answer is not None and document._size(document.answer) > length.words:
            return _cut(document, document.answer, ranking, length.words, "sentence on the subject")
        chosen = list(ranking.order[: ranking.count]) if isinstance(ranking, Settled) else []
        chosen = chosen or choose(document, ranking.order, count, budget, exact=bool(length.sentences))
        if document.answer is not None and document.answer not in chosen:  # A ratio gives a whole sentence.
            chosen = [document.answer]
        if not chosen:
            ranking = replace(ranking, order=document.soundest(ranking.order))
    if not chosen:
        chosen = list(ranking.order[:count]) if budget is None else _fill(document, ranking.order, budget)
    if budget is not None and _only_headings(document, chosen, budget):
        longer = (index for index in ranking.order if document._size(index) > budget)
        if (best := next(longer, None)) is not None:
            if length.words:
                return _cut(document, best, ranking, length.words)
            chosen = [best]
    sentences = [
        Sentence(document.sentences[index], *document.spans[index], float(ranking.scores[index]))
        for index in sorted(chosen)
    ]
    return Summary(sentences, list(ranking.warnings), ranking.scores)


def _with_both_sides(digest: Summary, pool: Pool, length: Length) -> Summary:
    """Where the sources disagree on a chosen point, add the other version, within the length."""
    ranked = sorted(digest.sentences, key=lambda sentence: -sentence.score)
    sentences = {pool.sentence_at(each.start): each for each in ranked}
    budget = length._budget(pool)
    # Without a limit, the other version takes no sentence's place.
    room = length.sentences or len(pool.spans) if budget is None else budget
    disputes, is_scored = Disagreements(pool), len(digest.document_scores) == len(pool.outline.roles)

    def score(index: int) -> float:
        return float(digest.document_scores[pool.origins[index]]) if is_scored else 0.0

    picks, unshown = with_both_sides(disputes, list(sentences), room, budget is not None)
    if budget is not None and sentences.keys() - set(picks):
        picks = _refilled(disputes, picks, budget, sorted(range(len(pool.spans)), key=score, reverse=True))
    for index in set(picks) - sentences.keys():
        sentences[index] = Sentence(pool.sentences[index], *pool.spans[index], score(index))
    warnings = [
        f"Another source disagrees, but the length leaves no room for it: {pool._spoken(each)}" for each in unshown
    ]
    return replace(digest, sentences=[sentences[index] for index in picks], warnings=[*digest.warnings, *warnings])


def _refilled(disputes: Disagreements, picks: Sequence[int], budget: int, order: Sequence[int]) -> list[int]:
    """Use the words that a long sentence has left free, for sentences that no source disputes."""
    passage = Passage(disputes.pool, budget, in_words=True)
    passage.add([index for index in picks if index not in passage.taken])
    for index in order[:_REFILLED_FROM]:
        if (bundle := passage.bundle(index)) and not any(map(disputes.of, bundle)):
            passage.add(bundle)
    return passage.picks


def _fill(document: Document, order: Sequence[int], budget: int) -> list[int]:
    sizes = {index: document._size(index) for index in order}
    if sum(sizes.values()) <= budget:
        return list(order)
    chosen, used = [], 0
    for index in order:
        if used + sizes[index] <= budget:
            chosen.append(index)
            used += sizes[index]
            if used >= FULL_SHARE * budget:
                break
    return chosen


def _only_headings(document: Document, chosen: Sequence[int], budget: int) -> bool:
    """Whether nothing fitted, or so little that a longer sentence would serve better."""
    closed = any(document.language._is_closed(document.sentences[index]) for index in chosen)
    return not closed and sum(map(document._size, chosen)) <= budget / 2


def _cut(document: Document, index: int, ranking: Ranking, words: int, kind: str = "sentence") -> Summary:
    sentence, start = document.sentences[index], document.spans[index][0]
    label = document._size(index) - document.language._length(sentence)
    size = len(document.language._first_words(sentence, max(words - label, 1)))
    warning = f"No {kind} fits in {words} words, so the best one was cut from {document._size(index)}."
    piece = Sentence(sentence[:size], start, start + size, float(ranking.scores[index]))
    return Summary([piece], [*ranking.warnings, warning], ranking.scores)

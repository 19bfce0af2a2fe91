"""Choosing which sentences of a long document a writer reads, and dividing them among the parts of an abstract."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from summkit.runtime.errors import SummkitError
from summkit.summarizer.base import Summarizer
from summkit.summarizer.model import check_options
from summkit.summarizer.options import Length, Options
from summkit.summarizer.ranking import RankingSummarizer
from summkit.summarizer.selection import Ranking, choose
from summkit.text import Candidates
from summkit.text.document import HEADINGS

_MISSES = 8
"""Once this many sentences have not fitted, only fragments still would."""
_CUTS_COMPARED = 4
# What a cut is worth, in shares of a part's length by which it may miss an even division.
_AT_A_HEADING = 0.4
_AT_A_GAP = 0.1
_AFTER_AN_ANTECEDENT = -0.5


class SourceSelector:
    """An extractor that ranks sentences for a writer."""

    def __init__(self, extractor: Summarizer, name: str) -> None:
        if not isinstance(extractor, RankingSummarizer):
            raise SummkitError(f"model.extractor: '{name}' does not rank sentences. Name an extractor.")
        check_options(extractor, Options())
        extractor.read_everything()
        self.extractor = extractor

    def ranking(self, candidates: Candidates, words: int) -> Ranking:
        """Rank the sentences for a window of about that many words."""
        request = replace(candidates.request, topic=None)  # The number of the writer's topic would mean another here.
        (ranking,) = self.extractor.rank([candidates.but(request=request)], Length(words=max(words, 1)))
        return replace(ranking, order=candidates.without_fragments(ranking.order))

    def window(
        self, candidates: Candidates, words: int, room: int, count: Callable[[str], int]
    ) -> tuple[list[str], Sequence[str]]:
        """Return the best sentences within `room` tokens, or about `words` words, and the extractor's warnings."""
        ranking, chosen, missed, left = self.ranking(candidates, words), list[int](), list[int](), room
        for index in ranking.order:
            if (size := count(candidates.labelled(index))) <= left:
                chosen.append(index)
                left -= size
            else:
                missed.append(index)
            if len(missed) == _MISSES:
                break
        # Rather than leave the window half empty, end it with the best sentence that didn't fit, for the writer to cut.
        return candidates.spoken([*sorted(chosen), *(missed[:1] if left > room / 2 else [])]), ranking.warnings


def best_words(candidates: Candidates, order: Sequence[int], words: int) -> list[int]:
    """Return about that many words of `order`, in the document's order, each sentence with its antecedents."""
    picks = choose(candidates, order, 0, words, exact=False)
    if sum(map(candidates.word_count, picks)) < words / 2:
        picks = list(order[: bisect_left(list(accumulate(map(candidates.word_count, order))), words) + 1])
    return sorted(picks)


def divided(candidates: Candidates, picks: Sequence[int], count: int) -> list[Sequence[int]]:
    """Divide the picks into at most `count` runs of about equal length, which end with a section where one is near."""
    ends = list(accumulate(map(candidates.word_count, picks)))
    worth, size, cuts = _worth_of_cuts(candidates, picks), ends[-1] / count, [0]
    for number in range(1, count):
        even = bisect_left(ends, number * size)
        near = range(max(even - _CUTS_COMPARED, cuts[-1] + 1), min(even + _CUTS_COMPARED + 1, len(picks)))
        if merits := {cut: worth[cut] - abs(ends[cut - 1] / size - number) for cut in near}:
            cuts.append(max(merits, key=merits.__getitem__))
    return [picks[start:end] for start, end in pairwise([*cuts, len(picks)])]


def _worth_of_cuts(candidates: Candidates, picks: Sequence[int]) -> list[float]:
    """Return the worth of a cut before each pick."""
    worth = [0.0, *(_AT_A_GAP * (after > before + 1) for before, after in pairwise(picks))]
    if candidates.outline:
        sections = list(accumulate(role in HEADINGS for role in candidates.outline.roles))
        for place, (before, after) in enumerate(pairwise(picks), start=1):
            if sections[candidates.origins[before]] != sections[candidates.origins[after]]:
                worth[place] = _AT_A_HEADING
            elif candidates.checks.antecedent(after) is not None:
                worth[place] = _AFTER_AN_ANTECEDENT
    return worth

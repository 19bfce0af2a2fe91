"""Thai, which has no mark for the end of a sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise

from summkit.text.languages.base import Language

# Spaces also stand around numbers and foreign words, after the signs ๆ and ฯ, and after ว่า, "that".
_GAP = re.compile(r"""(?:(?<=[ก-ฮะ-ๅ็-๎!?])(?<!ว่า)|(?<=[ก-๎!?]["”])) +(?=["“]?[ก-ฮเ-ไ])""")
_THAI_END = re.compile(r"""[ก-๎]["”')]*\Z""")
# In words.
_SHORTEST = 5
_SHORTEST_CLAUSE = 4
_HEADLINE = 18
_LONG = 25


@Language.register("th")
class Thai(Language):
    """A space ends a sentence if a clause stands on each side, unless a stop word such as "and" carries it on."""

    def sentence_ends(self, passage: str) -> Iterator[int]:
        starts = [0, *(gap.end() for gap in _GAP.finditer(passage)), len(passage)]
        clauses = [self._words(passage[start:end]) for start, end in pairwise(starts)]
        so_far, left = 0, sum(map(len, clauses))
        if left < _HEADLINE:
            return
        for start, (before, after) in zip(starts[1:], pairwise(clauses), strict=False):
            so_far, left = so_far + len(before), left - len(before)
            if min(so_far, left) >= _SHORTEST and before and after and self._parts(before, after, so_far):
                yield start
                so_far = 0

    def _parts(self, before: list[str], after: list[str], so_far: int) -> bool:
        """Names and the items of a list are short runs between spaces, and "by" or "has" may lead up to one."""
        if after[0] in self.stop_words and so_far < _LONG:
            return False
        if len(after) < _SHORTEST_CLAUSE:
            return len(before) >= _SHORTEST_CLAUSE and before[-1] not in self.stop_words
        return len(before) >= _SHORTEST_CLAUSE or so_far >= _LONG / 2

    def _is_closed(self, sentence: str) -> bool:
        return super()._is_closed(sentence) or (
            bool(_THAI_END.search(sentence[-8:])) and self._length(sentence) >= _SHORTEST
        )

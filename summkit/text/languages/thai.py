"""Thai, which has no mark for the end of a sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from summkit.text.languages.base import Language

_RUN = re.compile(r"(?:[^ \t\xa0ๆ]| ?ๆ ?)+")
# Spaces also stand around numbers and foreign words, after the signs ๆ and ฯ, and after ว่า, "that".
_MAY_END = re.compile(r"""(?:[ก-ฮะ-ๅ็-๎!?](?<!ว่า)|[ก-๎!?]["”])\Z""")
_MAY_OPEN = re.compile(r"""["“]?[ก-ฮเ-ไ]""")
# Mr, Mrs, or a shortened rank. A given name follows, and then a space and the surname.
_TITLE = r"(?:นาย(?!ก)|นาง|[ก-ฮ]{1,2}\.)"
_OPENS_WITH_TITLE = re.compile(_TITLE)
_ENDS_ON_GIVEN_NAME = re.compile(rf"{_TITLE} ?[ก-๎]{{2,12}}\Z")
_THAI_END = re.compile(r"""[ก-๎]["”')]*\Z""")
# In words.
_CLAUSE = 5
_PHRASE = 4
_HEADLINE = 18
_LONG = 25


class _Run(NamedTuple):
    """What stands between two spaces."""

    start: int
    end: int
    words: list[str]


@Language.register("th")
class Thai(Language):
    """Thai. A space ends a sentence if a clause stands on each side, and no stop word carries it on."""

    _wrap = "\u200b"

    def sentence_ends(self, passage: str) -> list[int]:
        foreign = (end for end in super().sentence_ends(passage) if passage[end - 4 : end + 1].isascii())
        return [*foreign, *self._at_spaces(passage)]

    def _at_spaces(self, passage: str) -> Iterator[int]:
        runs = [_Run(*run.span(), self.words(run[0])) for run in _RUN.finditer(passage)]
        so_far, longest, left = 0, 0, sum(len(run.words) for run in runs)
        for before, after in pairwise(runs if left >= _HEADLINE else ()):
            size = len(before.words)
            so_far, longest, left = so_far + size, max(longest, size), left - size
            if min(longest, left) >= _CLAUSE and self._parts(passage, before, after, so_far):
                yield after.start
                so_far = longest = 0

    def _parts(self, passage: str, before: _Run, after: _Run, so_far: int) -> bool:
        ending = passage[max(before.end - 20, 0) : before.end]
        if not (before.words and _MAY_END.search(ending) and _MAY_OPEN.match(passage, after.start)):
            return False
        if _ENDS_ON_GIVEN_NAME.search(ending) or self._is_link(before) or not after.words:
            return False
        if len(after.words) >= _PHRASE:
            return after.words[0] not in self.stop_words or so_far >= _LONG
        # Other short runs are surnames and the items of a list.
        opens = _OPENS_WITH_TITLE.match(passage, after.start) or (self._is_link(after) and after.end - after.start > 4)
        counted = passage[before.start - 2 : before.start].strip().isdigit()
        return bool(opens) and (len(before.words) >= _PHRASE or counted) and before.words[-1] not in self.stop_words

    def _is_link(self, run: _Run) -> bool:
        """Recognize a linking phrase such as ทั้งนี้, "in this regard"."""
        return len(run.words) < _PHRASE and self.stop_words.issuperset(run.words)

    def is_closed(self, sentence: str) -> bool:
        is_clause = bool(_THAI_END.search(sentence[-8:])) and self.count_words(sentence) >= _CLAUSE
        return is_clause or super().is_closed(sentence)

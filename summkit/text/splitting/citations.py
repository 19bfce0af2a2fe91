"""Footnote marks and citations that stand after a sentence's stop."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from summkit.text.splitting import abbreviations
from summkit.text.splitting.base import Span

_NUMBERS = r"\d{1,3}(?:\ ?[,–-]\ ?\d{1,3}){0,9}"
_RAISED = "⁰¹²³⁴-⁹"
MARKS = rf"""(?:
    {_NUMBERS}
  | (?:,?\ ?\[\ ?(?:{_NUMBERS}|[a-z]|[a-z]+(?:\ [a-z\d]+){{1,2}}\??)\ ?\]){{1,9}}(?::\s?{_NUMBERS})?
  | \({_NUMBERS}\)
  | [†‡§*{_RAISED}][†‡§*{_RAISED}⁻,–-]{{0,12}}
)"""
"""A pattern, for `re.VERBOSE`."""

# It begins with a literal, because `re` can scan for that quickly.
_AFTER_STOP = rf"""["”’)]?{MARKS}(?P<gap>\s+)(?=["“‘]?(?P<next>[^\W\d_]))"""
_GLUED = {stop: re.compile(re.escape(stop) + _AFTER_STOP, re.VERBOSE) for stop in ".?!"}
_LAST_WORD = re.compile(r"(?:(?<![\w.])[^\W\d_]{2,}|(?<![\w.,])(?:19|20)\d\d|[^\W\d_]{3}|[)\]%”\"])\Z")
_SHORTENED = abbreviations.NEVER_FINAL | abbreviations.BEFORE_LABEL | abbreviations.MAYBE_FINAL | {"apt", "rm"}


def cut_after_marks(text: str, spans: Sequence[Span], cased: bool) -> Sequence[Span]:
    """End a sentence after its marks, where a splitter ran on or gave them to the next sentence."""
    found = [match for stop, glued in _GLUED.items() if stop in text for match in glued.finditer(text)]
    cuts = sorted((match for match in found if _ends_sentence(text, match, cased)), key=re.Match.start)
    if not cuts:
        return spans
    result: list[Span] = []
    done = 0
    for match in cuts:
        after = bisect_right(spans, (match.end(), len(text)))
        result += spans[done:after]
        done = after
        if not result or not (result[-1][0] < match.start("gap") and match.end() < result[-1][1]):
            continue
        start, end = result.pop()
        if start > match.start() and result:
            start = result.pop()[0]
        result += [(start, match.start("gap")), (match.end(), end)]
    return [*result, *spans[done:]]


def _ends_sentence(text: str, match: re.Match[str], cased: bool) -> bool:
    word = _LAST_WORD.search(text, max(match.start() - 30, 0), match.start())
    return bool(word and word[0].lower() not in _SHORTENED and (match["next"].isupper() or not cased))

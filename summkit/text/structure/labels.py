"""What stands before a paragraph's first sentence without being part of it: a run-in heading, a bullet, a number."""

import re
from collections.abc import Sequence

from summkit.text.splitting.base import Span

SUMMING_UP = "abstract|(?:executive )?summary|synopsis|overview|preface|key points|tl;?dr|résumé|zusammenfassung"
_LABEL = re.compile(
    rf"""(?P<heading>(?i:{SUMMING_UP.replace(" ", "[ ]")}
        |background|objectives?|purpose|aims?|methods?|results?|conclusions?)
        [ ]?(?:[:.—–]|[ ]-)[ \t]*)(?=[A-Z“"]|\Z)
    | (?P<old>(?!Note)[A-Z][\w-]*(?:[ ][\w-]+){{0,4}}[.:]—)(?=[A-Z“"])
    | (?P<line>\d{{1,2}}(?:\.\d{{1,2}})+(?:\.|(?=[^\n]*\n\s*[A-Z]))[ ][A-Z][^\n,.]{{1,40}}\n\s*)
    | (?:[•‣◦▪●■]|[-*+–](?=\s)|\(?(?:\d{{1,2}}|[a-z]|[ivx]{{2,4}})[.)](?=\s)|\[\d{{4}}\])[ \t]*(?=[A-Z“"])""",
    re.VERBOSE,
)


def without_labels(text: str, spans: Sequence[Span], openings: Sequence[int]) -> tuple[Sequence[Span], set[int]]:
    """Cut labels off the sentences that open lines. Return the new spans, and the starts of run-in headings."""
    found = {index: match for index in openings if (match := _LABEL.match(text, *spans[index]))}
    if not found:
        return spans, set()
    result, headings = list[Span](), set[int]()
    for index, (start, end) in enumerate(spans):
        if (match := found.get(index)) and match.lastgroup:
            result.append((start, start + len(match[0].rstrip())))
            headings.add(start)
        if not match or match.end() < end:
            result.append((match.end() if match else start, end))
    return result, headings

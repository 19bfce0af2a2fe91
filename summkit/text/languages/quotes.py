"""Pairing straight quotation marks. By count alone, one that is missing would turn all later ones inside out."""

import re

LONGEST_QUOTATION = 600
"""In characters."""

_QUOTE = re.compile('"')
_OPENS_ALONE, _CLOSES_ALONE = "A", " "
"""What stands in for one without a partner: the first letter of a sentence, or the space after one."""


def with_paired_quotes(passage: str) -> str:
    """Of the same length, with “ and ” for each pair."""
    marks: dict[int, str] = {}
    opened = None
    for at in map(re.Match.start, _QUOTE.finditer(passage)):
        opened = None if opened is not None and at - opened > LONGEST_QUOTATION else opened
        if _opens(passage[max(at - 1, 0) : at], passage[at + 1 : at + 2], opened is not None):
            marks[opened := at] = _OPENS_ALONE
        elif opened is None:
            marks[at] = _CLOSES_ALONE
        else:
            marks[opened], marks[at], opened = "“", "”", None
    return _QUOTE.sub(lambda found: marks[found.start()], passage) if marks else passage


def _opens(before: str, after: str, is_open: bool) -> bool:
    """By the spaces around it. With none, or with one on each side, it is the first that is not taken."""
    starts, ends = not before.strip() or before in "(['’", not after.strip() or after in ".,;:!?)]"
    return not is_open if starts == ends else starts

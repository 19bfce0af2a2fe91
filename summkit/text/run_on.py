"""Text that runs on without a sentence end, such as a raw transcript."""

import re
from dataclasses import replace

from summkit.text.candidates import Candidates
from summkit.text.splitting.base import Span, Splitter

# In characters. Patents have real sentences of some thousands, so a long one is also judged by the text around it.
_LONG = 1200
_LONG_ON_AVERAGE = 600
_ENDLESS = 6000
_PIECE = re.compile(r"\S.{0,179}(?<=\S)(?!\S)|\S{1,180}", re.DOTALL)


def runs_on(candidates: Candidates, characters: int) -> bool:
    """Tell whether a "sentence" of that length is really text without sentence ends."""
    size = len(candidates.text)
    all_are_long = size > _LONG_ON_AVERAGE * len(candidates.spans)
    return characters > _LONG and (characters > min(_ENDLESS, size / 2) or all_are_long)


def in_pieces(candidates: Candidates, splitter: Splitter) -> Candidates:
    """Cut each run-on sentence into pieces of about 30 words. A list's item of ordinary sentences stays whole."""
    spans: list[Span] = []
    for start, end in candidates.spans:
        inner = candidates.language.split(candidates.text[start:end], splitter) if end - start > _LONG else ()
        if any(after - first > _LONG for first, after in inner):
            spans += (piece.span() for piece in _PIECE.finditer(candidates.text, start, end))
        else:
            spans.append((start, end))
    return replace(candidates, spans=spans, outline=None, origins=(), eligible=())  # Their roles are found anew.

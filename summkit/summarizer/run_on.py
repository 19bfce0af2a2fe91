"""Text that runs on without a sentence end, such as a raw transcript."""

import re
from dataclasses import replace

from summkit.summarizer.summary import Summary
from summkit.text import Document, Span, Splitter

# In characters. Patents have real sentences of some thousands, so one that is only long must also be most of its text.
_LONG = 1200
_ENDLESS = 6000
_PIECE = re.compile(r"\S.{0,179}(?<=\S)(?!\S)|\S{1,180}", re.DOTALL)


def has_run_on(summary: Summary, document: Document) -> bool:
    limit = min(_ENDLESS, max(_LONG, len(document.text) / 2))
    return any(len(sentence.text) > limit for sentence in summary.sentences)


def in_pieces(document: Document, splitter: Splitter) -> Document:
    """Each long sentence becomes pieces of about 30 words. A list's item that holds several sentences stays whole."""
    spans: list[Span] = []
    for start, end in document.spans:
        if end - start > _LONG and len(splitter.split(document.text[start:end])) == 1:
            spans += (piece.span() for piece in _PIECE.finditer(document.text, start, end))
        else:
            spans.append((start, end))
    return replace(document, spans=spans)

"""Text that runs on without a sentence end, such as a raw transcript."""

import re
from dataclasses import replace

from summkit.summarizer.length import Length
from summkit.summarizer.summary import Summary
from summkit.text import Document, Span, Splitter

# In characters. Patents have real sentences of some thousands, so a long one is also judged by the text around it.
_LONG = 1200
_LONG_ON_AVERAGE = 600
_ENDLESS = 6000
_PIECE = re.compile(r"\S.{0,179}(?<=\S)(?!\S)|\S{1,180}", re.DOTALL)


def run_on(summary: Summary, document: Document, length: Length) -> int:
    """The characters of the summary's run-on sentence, or 0. A limit in words has already cut what it must.

    It cuts from the start, though, and what a request wants may be anywhere in the sentence.
    """
    sizes = [len(sentence.text) for sentence in summary.sentences]
    if length.words:
        starts = {sentence.start for sentence in summary.sentences}
        sizes = [end - start for start, end in document.spans if start in starts] if document.request else []
    longest, size = max(sizes, default=0), len(document.text)
    runs = longest > _LONG and (longest > min(_ENDLESS, size / 2) or size > _LONG_ON_AVERAGE * len(document.spans))
    return longest * runs


def in_pieces(document: Document, splitter: Splitter) -> Document:
    """Each long sentence becomes pieces of about 30 words. A list's item of ordinary sentences stays whole."""
    spans: list[Span] = []
    for start, end in document.spans:
        if end - start > _LONG and any(
            b - a > _LONG for a, b in document.language._spans(document.text[start:end], splitter)
        ):
            spans += (piece.span() for piece in _PIECE.finditer(document.text, start, end))
        else:
            spans.append((start, end))
    return replace(document, spans=spans)

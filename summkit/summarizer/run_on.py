"""Noticing that a summary has taken text that runs on without a sentence end."""

from summkit.summarizer.length import Length
from summkit.summarizer.summary import Summary
from summkit.text import Document
from summkit.text.splitting.run_on import runs_on


def run_on(summary: Summary, document: Document, length: Length) -> int:
    """The characters of the summary's run-on sentence, or 0. A limit in words has already cut what it must.

    It cuts from the start, though, and what a request wants may be anywhere in the sentence.
    """
    sizes = [len(sentence.text) for sentence in summary.sentences]
    if length.words:
        starts = {sentence.start for sentence in summary.sentences}
        sizes = [end - start for start, end in document.spans if start in starts] if document.request else []
    longest = max(sizes, default=0)
    return longest * runs_on(document, longest)

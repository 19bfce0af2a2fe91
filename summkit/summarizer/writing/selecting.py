"""Which sentences of a long document a writer gets to read."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from summkit.runtime.errors import SummkitError
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.ranking import Ranking, RankingSummarizer
from summkit.text import Document
from summkit.text.body import Body

# Once this many sentences have not fitted, only fragments still would.
_MISSES = 8


class Selector:
    def __init__(self, extractor: Summarizer, name: str) -> None:
        if not isinstance(extractor, RankingSummarizer):
            raise SummkitError(f"model.extractor: '{name}' does not rank sentences. Name an extractor.")
        extractor.require_no_references()
        extractor.read_everything()
        self.extractor = extractor

    def ranking(self, document: Document, words: int) -> Ranking:
        """For a window of about that many words."""
        (ranking,) = self.extractor.rank([_without_topic(document)], Length(words=max(words, 1)))
        return replace(ranking, order=document.soundest(ranking.order)) if isinstance(document, Body) else ranking


def window(document: Document, order: Sequence[int], room: int, count: Callable[[str], int]) -> list[int]:
    """The best sentences within `room` tokens, in the document's order. The last may have to be cut."""
    chosen, missed, left = [], [], room
    for index in order:
        size = count(document._spoken(index))
        if size <= left:
            chosen.append(index)
            left -= size
        else:
            missed.append(index)
            if len(missed) == _MISSES:
                break
    # Rather than leave the window half empty, end it with the start of the best sentence that didn't fit.
    return [*sorted(chosen), *(missed[:1] if left > room / 2 else [])]


def describe_reading(read: int, words: int, chosen: bool) -> list[str]:
    """A warning, unless the writer read every word."""
    if read >= words:
        return []
    if chosen:
        return [f"The model read {read:,} of {words:,} words, chosen by its extractor."]
    advice = "To choose from all of them, add --set model.extractor=coverage."
    return [f"The model read the first {read:,} of {words:,} words. {advice}"]


def _without_topic(document: Document) -> Document:
    """A topic's number is the abstractor's. To its extractor it would mean another."""
    topic = document.request.topic
    return document if topic is None else replace(document, request=replace(document.request, topic=None))

"""Extract, then abstract: the best sentences of a document that is too long for the backbone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.errors import SummkitError
from summkit.summarizer import Length
from summkit.summarizer.parts import Part
from summkit.summarizer.ranking import RankingSummarizer
from summkit.text import Document, Request
from summkit.text.body import Body, body_of, prose_of

# Once this many sentences have not fitted, only fragments still would.
_MISSES = 8


class Passages(Featurizer):
    """As `Subwords`, but the extractor fills the backbone's window from the whole document."""

    name = "passages"

    def __init__(self, subwords: Subwords, extractor: Part) -> None:
        if not isinstance(extractor.summarizer, RankingSummarizer):
            raise SummkitError(f"model.extractor: '{extractor.name}' does not rank sentences. Name an extractor.")
        extractor.summarizer.read_everything()
        self.subwords = subwords
        self.extractor = extractor
        self.readable: bool = extractor.summarizer._readable

    def settings(self) -> Any:
        return [self.subwords.settings(), self.extractor.digest]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for document, row in zip(shard.documents, self.subwords(shard), strict=True):
            body = body_of(replace(document, request=Request()), self.readable, with_headings=False)
            if (prose := prose_of(body)).text != document.text:
                row = row | self.subwords.source(prose.text)
            yield self.refill(body, row)[0]

    def refill(self, document: Document, row: Features) -> tuple[Features, Sequence[str]]:
        """The row with its source replaced if that was cut, and the extractor's warnings."""
        read, words = row["source_words"].tolist()
        if read == words:
            return row, []
        (ranking,) = self.extractor.summarizer.rank([without_topic(document)], Length(words=max(read, 1)))
        chosen, missed, room = [], [], self.subwords.room
        for index in document.soundest(ranking.order) if isinstance(document, Body) else ranking.order:
            size = self.subwords.count(document.sentences[index])
            if size <= room:
                chosen.append(index)
                room -= size
            else:
                missed.append(index)
                if len(missed) == _MISSES:
                    break
        # Rather than leave the window half empty, end it with the start of the best sentence that didn't fit.
        cut = missed[:1] if room > self.subwords.room / 2 else []
        text = " ".join(document.sentences[index] for index in [*sorted(chosen), *cut])
        source = self.subwords.source(text)
        return row | source | {"source_words": np.array([source["source_words"][0], words], np.int32)}, ranking.warnings


def without_topic(document: Document) -> Document:
    """A topic's number is the abstractor's. To its extractor it would mean another."""
    topic = document.request.topic
    return document if topic is None else replace(document, request=replace(document.request, topic=None))

"""Extract, then abstract: the best sentences of a document that is too long for the backbone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.summarizer.models.parts import Part
from summkit.summarizer.writing.selecting import Selector, window
from summkit.text import Document, Request
from summkit.text.body import body_of, prose_of, spoken


class Passages(Featurizer):
    """As `Subwords`, but the extractor fills the backbone's window from the whole document."""

    name = "passages"

    def __init__(self, subwords: Subwords, extractor: Part) -> None:
        self.selector = Selector(extractor.summarizer, extractor.name)
        self.subwords = subwords
        self.extractor = extractor
        self.readable: bool = extractor.summarizer._readable

    def settings(self) -> Any:
        return [self.subwords.settings(), self.extractor.digest]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for document, row in zip(shard.documents, self.subwords(shard), strict=True):
            body = body_of(replace(document, request=Request()), self.readable, with_headings=False)
            if (prose := prose_of(body)).text != document.text:
                row = row | self.subwords.source(prose.text, prose.language)
            yield self.refill(body, row)[0]

    def refill(self, document: Document, row: Features) -> tuple[Features, Sequence[str]]:
        """The row with its source replaced if that was cut, and the extractor's warnings."""
        read, words = row["source_words"].tolist()
        if read == words:
            return row, []
        ranking = self.selector.ranking(document, read)
        chosen = window(document, ranking.order, self.subwords.room, self.subwords.count)
        text = " ".join(spoken(document, chosen))
        source = self.subwords.source(text, document.language)
        return row | source | {"source_words": np.array([source["source_words"][0], words], np.int32)}, ranking.warnings

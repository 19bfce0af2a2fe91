"""Extract, then abstract: the best sentences of a document that is too long for the backbone."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.summarizer.models.parts import Part
from summkit.summarizer.writing.sources import SourceSelector
from summkit.text import Candidates, Request
from summkit.text.structure.outline import prose_candidates


class Passages(Featurizer):
    """As `Subwords`, but the extractor fills the backbone's window from the whole document."""

    name = "passages"

    def __init__(self, subwords: Subwords, extractor: Part, readable: bool) -> None:
        self.selector = SourceSelector(extractor.summarizer, extractor.name)
        self.subwords = subwords
        self.extractor = extractor
        self.readable: bool = readable and extractor.summarizer.traits.readable

    def settings(self) -> Any:
        return [self.subwords.settings(), self.extractor.digest, self.readable]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for document, row in zip(shard.documents, self.subwords(shard), strict=True):
            body = prose_candidates(document.but(request=Request()), self.readable, with_headings=False)
            if (prose := body.as_prose()).text != document.text:
                row = row | self.subwords.source(prose.text, prose.language)
            yield self.refill(body, row)[0]

    def refill(self, document: Candidates, row: Features) -> tuple[Features, Sequence[str]]:
        """The row with its source replaced if that was cut, and the extractor's warnings."""
        read, words = row["source_words"].tolist()
        if read == words:
            return row, []
        chosen, warnings = self.selector.window(document, read, self.subwords.room, self.subwords.count)
        source = self.subwords.source(" ".join(chosen), document.language)
        return row | source | {"source_words": np.array([source["source_words"][0], words], np.int32)}, warnings

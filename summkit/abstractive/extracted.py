"""Training an abstractor on what its extractor chooses from a long document."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.summarizer.models.parts import Part
from summkit.summarizer.writing.sources import SourceSelector
from summkit.text import Request
from summkit.text.structure.outline import prose_candidates


@dataclass(eq=False)
class ExtractedSource(Featurizer):
    """As `Subwords`, but the extractor fills the backbone's window from the whole document."""

    name = "passages"
    subwords: Subwords
    extractor: Part
    readable: bool

    def settings(self) -> Any:
        return [self.subwords.settings(), self.extractor.digest, self.readable]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        selector = SourceSelector(self.extractor.summarizer, self.extractor.name)
        for document in shard.documents:
            asked = document if self.subwords.reads_focus else document.but(request=Request())
            candidates = prose_candidates(asked, self.readable, with_headings=False)
            yield self.subwords.refill(self.subwords.pair(candidates), candidates, selector)[0]

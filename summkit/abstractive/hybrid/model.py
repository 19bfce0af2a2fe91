"""Extract, then abstract."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from summkit.abstractive.model import Abstractive
from summkit.abstractive.subwords import Subwords
from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.summarizer import Summarizer
from summkit.summarizer.models.parts import Part
from summkit.summarizer.writing.sources import SourceSelector
from summkit.text import Request
from summkit.text.structure.outline import prose_candidates


@Summarizer.register("hybrid")
class Hybrid(Abstractive):
    """An abstractor that also trains on what its frozen `extractor` chooses. Topics still come from everything."""

    honours = Abstractive.honours

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        yield from super().check(options)
        if options["extractor"] is None:
            yield "a hybrid needs an extractor: a method such as 'coverage', or a trained model's folder."

    def training_source(self) -> Featurizer:
        return ExtractedSource(self.subwords, self.parts[0], self.traits.readable)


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
        for document, row in zip(shard.documents, self.subwords(shard), strict=True):
            candidates = prose_candidates(document.but(request=Request()), self.readable, with_headings=False)
            if (prose := candidates.as_prose()).text != document.text:
                row = row | self.subwords.source(prose.text, prose.language)
            yield self.subwords.refill(row, candidates, selector)[0]

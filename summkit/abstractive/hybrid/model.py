"""Extract, then abstract."""

from collections.abc import Iterator, Mapping
from typing import Any

from summkit.abstractive.extracted import ExtractedSource
from summkit.abstractive.model import Abstractive
from summkit.data.featurizer import Featurizer
from summkit.summarizer import Summarizer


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

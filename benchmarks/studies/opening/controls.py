"""Two controls for the abstractor. Each gives the topic model another bag of words than the document's."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Literal

from summkit.abstractive.model import Abstractive
from summkit.data.featurizer import Features
from summkit.data.shard import Shard
from summkit.summarizer import Summarizer
from summkit.summarizer.models.assets import Assets
from summkit.topics.bags import Bags

_SCALE = 20


class ShuffledBags(Bags):
    """That of the document half a shard away, which is about something else."""

    name = "shuffled_bags"

    def __call__(self, shard: Shard) -> Iterator[Features]:
        half = len(shard.sources) // 2
        return super().__call__(replace(shard, sources=[*shard.sources[half:], *shard.sources[:half]]))


class ReferenceBags(Bags):
    """Scaled to the size of a document's. The prior would flatten the mixture of its nine or so words."""

    name = "reference_bags"

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for row in super().__call__(replace(shard, sources=shard.summaries)):
            yield row | {"bag_counts": _SCALE * row["bag_counts"]}


@Summarizer.register("control")
class Control(Abstractive):
    """Its topic model reads those bags in every stage, and in the test."""

    def __init__(self, assets: Assets, *, bags: Literal["shuffled", "reference"], **common: Any) -> None:
        super().__init__(assets, **common)
        self.needs_references = bags == "reference"
        self.topic_model.bags = (ReferenceBags if self.needs_references else ShuffledBags)(self.topic_model.vocabulary)

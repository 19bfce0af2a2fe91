"""Training rows whose summary depends on the topic that is asked for (after Krishna and Srinivasan 2018)."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np
import torch

from summkit.data.featurizer import Features, Featurizer, featurize
from summkit.data.shard import Sentences, Shard
from summkit.text import Candidates, Document
from summkit.topics.bags import Bags
from summkit.topics.base import WANTED, TopicModel
from summkit.topics.sentences import steady_topics

_JOINED, _OTHER = "joined_", "other_"


class Joined(Featurizer):
    """The features again, of each document shuffled together with another of its shard. It keeps its own summary."""

    name = "joined"

    def __init__(self, featurizers: Sequence[Featurizer], bags: Bags) -> None:
        self.featurizers = featurizers
        self.bags = bags

    def settings(self) -> Any:
        return [[each.name, each.settings()] for each in (self.bags, *self.featurizers)]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        generator, documents = np.random.default_rng(0), list(shard.documents)
        ring = generator.permutation(len(documents))
        others = np.roll(ring, 1)[ring.argsort()]
        pairs = [_join(documents, shard.sources, own, other, generator) for own, other in enumerate(others)]
        joined = replace(shard, documents=[each for each, _ in pairs], sources=[each for _, each in pairs])
        bags = list(self.bags(shard))
        for row, other in zip(featurize(joined, self.featurizers), others, strict=True):
            yield _prefixed(row, _JOINED) | _prefixed(bags[other], _OTHER) | {"join_draw": generator.random(1)}


def steered_rows(rows: Sequence[Features], model: TopicModel, share: float, device: torch.device) -> list[Features]:
    """`share` of the rows become their joined forms, and ask for their own document's main topic.

    A row stays as it is if that is also the other document's. Outside training, the same rows change each time.
    """
    draws = torch.rand(len(rows)).tolist() if model.training else [row["join_draw"][0] for row in rows]
    bags = model.bags.collate([*rows, *(_unprefixed(row, _OTHER) for row in rows)], device)
    ours, theirs = steady_topics(model, bags).mixture.argmax(1).view(2, -1).tolist()
    return [
        _unprefixed(row, _JOINED) | {WANTED: np.array([topic])} if draw < share and topic != other else row
        for row, draw, topic, other in zip(rows, draws, ours, theirs, strict=True)
    ]


def _join(
    documents: Sequence[Candidates], sources: Sequence[Sentences], own: int, other: int, generator: np.random.Generator
) -> tuple[Candidates, Sentences]:
    """Each keeps its order, and both open the result, so that a model which reads only the start sees both."""
    places, sentences, tokens = [], [], []
    for number in (own, other):
        source = sources[number]
        gaps = generator.exponential(size=len(source.lengths))
        places.append(np.concatenate([-gaps[:1], gaps[1:].cumsum()]))
        sentences += documents[number].sentences
        tokens += np.split(source.tokens, source.lengths.cumsum()[:-1])
    order = np.concatenate(places).argsort().tolist()
    sentences, tokens = [sentences[index] for index in order], [tokens[index] for index in order]
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
    spans = [(start, start + len(sentence)) for start, sentence in zip(starts, sentences, strict=False)]
    document = replace(documents[own], document=Document("\n".join(sentences)), spans=spans)
    return document, Sentences(np.concatenate(tokens), np.array(list(map(len, tokens)), dtype=np.int32))


def _prefixed(row: Features, prefix: str) -> Features:
    return {prefix + name: values for name, values in row.items()}


def _unprefixed(row: Features, prefix: str) -> Features:
    return {name.removeprefix(prefix): values for name, values in row.items() if name.startswith(prefix)}

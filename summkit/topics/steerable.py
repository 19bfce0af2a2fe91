"""Steering a trained summarizer by its topics: the training rows that teach it, and the sentences on a topic."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any, ClassVar

import numpy as np
import torch

from summkit.config import Fraction
from summkit.data.featurizer import Features, Featurizer, featurize
from summkit.data.shard import Sentences, Shard
from summkit.summarizer.model import Steering
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.queries import has_queries
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.text import Candidates, Document
from summkit.topics import health
from summkit.topics.bags import Bags
from summkit.topics.base import WANTED, Topics
from summkit.topics.sentences import passage_mixtures, sentence_topics, steady_topics, topic_shares


class Steerable(TrainableSummarizer):
    """A model that can learn to follow a topic or a focus.

    With `steered_share`, that share of the supervised rows teach it to follow the topic that it is given. With
    `learn_focus`, it reads the queries of its training data, if that has some.
    """

    can_learn_focus: ClassVar[bool] = True

    def __init__(
        self, assets: Assets, *, steered_share: Fraction = 0.0, learn_focus: bool = True, **common: Any
    ) -> None:
        super().__init__(assets, **common)
        self.steered_share = steered_share
        learns = learn_focus and self.can_learn_focus and "focus" in self.honours
        # A trained model keeps the parts that read a focus, even if it is then told not to rely on them.
        self.reads_focus = bool(
            assets.measured("has_queries", lambda data: learns and has_queries(data), optional=True)
        )
        learned = {"topic": steered_share, "focus": learns and self.reads_focus}
        self.traits = replace(self.traits, learned=frozenset(filter(learned.get, learned)))

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if options.get("steered_share") and options["topic_model"] is None:
            yield "steered_share needs a topic_model, such as 'gsm'."

    def _with_joined(self, featurizers: list[Featurizer]) -> list[Featurizer]:
        return [*featurizers, Joined(featurizers, self.topic_model.bags)] if self.steered_share else featurizers

    def _steered(self, rows: Sequence[Features]) -> Sequence[Features]:
        """Turn `steered_share` of the rows into their joined forms, which ask for their own document's main topic.

        A row stays as it is if that is also the other document's. Outside training, the same rows change each time.
        """
        if not (share := self.steered_share):
            return rows
        model = self.topic_model
        draws = torch.rand(len(rows)).tolist() if model.training else [row["join_draw"][0] for row in rows]
        bags = model.bags.collate([*rows, *(_unprefixed(row, "other_") for row in rows)], self.hardware.device)
        ours, theirs = steady_topics(model, bags).mixture.argmax(1).view(2, -1).tolist()
        return [
            _unprefixed(row, "joined_") | {WANTED: np.array([topic])} if draw < share and topic != other else row
            for row, draw, topic, other in zip(rows, draws, ours, theirs, strict=True)
        ]

    def featurized(self, documents: Sequence[Candidates], featurizers: Sequence[Featurizer]) -> list[Features]:
        rows = featurize(Shard.tokenize(documents, self.language_rules), featurizers)
        pairs = zip(rows, (document.request.topic for document in documents), strict=True)
        return [row if topic is None else row | {WANTED: np.array([topic])} for row, topic in pairs]

    def steering(self) -> Steering:
        return TopicSteering(self) if self.topic_model else super().steering()


@dataclass
class Joined(Featurizer):
    """Gives the features again, of each document shuffled together with another of its shard.

    It keeps its own summary, which then depends on the topic that is asked for (after Krishna and Srinivasan 2018).
    """

    name = "joined"
    featurizers: Sequence[Featurizer]
    bags: Bags

    def settings(self) -> Any:
        return [[each.name, each.settings()] for each in (self.bags, *self.featurizers)]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        generator, shard = np.random.default_rng(0), replace(shard, documents=list(shard.documents))
        ring = generator.permutation(len(shard.documents))
        others = np.roll(ring, 1)[ring.argsort()]
        documents, sources = zip(*(_join(shard, *pair, generator) for pair in enumerate(others)), strict=True)
        joined, bags = replace(shard, documents=documents, sources=sources), list(self.bags(shard))
        for row, other in zip(featurize(joined, self.featurizers), others, strict=True):
            yield _prefixed(row, "joined_") | _prefixed(bags[other], "other_") | {"join_draw": generator.random(1)}


def _join(shard: Shard, own: int, other: int, generator: np.random.Generator) -> tuple[Candidates, Sentences]:
    """Interleave two documents. Both open the result, so that a model which reads only the start sees both."""
    places, sentences, tokens = [], [], []
    for number in (own, other):
        source = shard.sources[number]
        gaps = generator.exponential(size=len(source.lengths))
        places.append(np.concatenate([-gaps[:1], gaps[1:].cumsum()]))
        sentences += shard.documents[number].sentences
        tokens += np.split(source.tokens, source.lengths.cumsum()[:-1])
    order = np.concatenate(places).argsort().tolist()
    sentences, tokens = [sentences[index] for index in order], [tokens[index] for index in order]
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
    spans = [(start, start + len(sentence)) for start, sentence in zip(starts, sentences, strict=False)]
    document = replace(shard.documents[own], document=Document("\n".join(sentences)), spans=spans)
    return document, Sentences(np.concatenate(tokens), np.array(list(map(len, tokens)), dtype=np.int32))


def _prefixed(row: Features, prefix: str) -> Features:
    return {prefix + name: values for name, values in row.items()}


def _unprefixed(row: Features, prefix: str) -> Features:
    return {name.removeprefix(prefix): values for name, values in row.items() if name.startswith(prefix)}


class TopicSteering:
    """Finds the sentences that are on a topic, by a summarizer's topic model."""

    def __init__(self, model: Steerable) -> None:
        self.model, self.topic_model, self.device = model, model.topic_model, model.hardware.device
        self.count: int = self.topic_model.topics

    def words(self, topic: int) -> list[str]:
        top = health.top_words(self._topics_of(Candidates.split("")), count=6)[topic].tolist()
        return [self.topic_model.vocabulary.words[word] for word in top]

    def main_topics(self, candidates: Candidates) -> list[int]:
        """Order the topics by their share of the passages, and those without any by the mixture of the whole."""
        shares = topic_shares(self.topic_model, candidates, self.model.language_rules, self.device)
        return np.lexsort((-self._topics_of(candidates).mixture[0].cpu().numpy(), -shares)).tolist()

    def weigh(self, candidates: Candidates) -> tuple[Candidates | None, list[str]]:
        topic, among = candidates.request.topic, candidates.request.among
        assert topic is not None
        own, related, words = sentence_topics(self.topic_model, candidates, self.model.language_rules, self.device)
        # With none of the topic's words itself, a sentence has a third of the relevance of the one with most.
        relevance = related * (own / own.max(1, keepdims=True).clip(1e-30) + 0.5)
        # A filler such as "We keep in touch." has no topic but its neighbours'.
        fillers = words < min(5, np.median(words[list(candidates.eligible)]) / 2)
        kept, warnings = candidates.without(set(np.flatnonzero(fillers).tolist())), []
        if among and related.any():
            if not (share := _shared_out(kept, relevance, passage_mixtures(related), among)[topic]):
                return None, [f"The document has no passage on topic {topic}."]
            kept = kept.without(set(range(len(candidates.spans))) - share)
        elif not (own[topic] * related[topic]).any():
            return candidates, [f"The document has none of topic {topic}'s words, so this is a general summary."]
        elif related[topic].max() < max(0.1, 1 / self.count):
            main = self.main_topics(candidates)
            larger = ", ".join(map(str, main[: min(main.index(topic), 3)]))
            advice = f" Its largest topics are {larger}." if larger else ""
            warnings.append(f"The document has little of topic {topic}, so its summary may be about another.{advice}")
        return kept.weighed(relevance[topic] / relevance[topic].max()), warnings

    def _topics_of(self, candidates: Candidates) -> Topics:
        bags = self.topic_model.bags
        return steady_topics(self.topic_model, bags.collate(self.model.featurized([candidates], [bags]), self.device))


def _shared_out(
    text: Candidates, relevance: np.ndarray, passages: np.ndarray, topics: Sequence[int]
) -> dict[int, set[int]]:
    """Let each topic in turn take the most relevant free sentence that is on it, with its antecedents.

    A passage is on each topic that has half the weight of its largest. A topic whose sentences are all taken has
    them too, and one that no passage is on has none.
    """
    is_on = (passages >= passages.max(0) / 2) & (relevance > 0) & np.array(text.eligible)
    free, shares = set(range(len(text.spans))), {topic: set[int]() for topic in topics}
    turns = deque((topic, iter(np.argsort(-relevance[topic], kind="stable").tolist())) for topic in topics)
    while turns:
        topic, queue = turns.popleft()
        if (best := next((index for index in queue if index in free and is_on[topic, index]), None)) is not None:
            taken = {n for n in text.checks.with_antecedents(best) or [best] if n in free and is_on[topic, n]}
            shares[topic] |= taken
            free -= taken
            turns.append((topic, queue))
    return {topic: share or set(np.flatnonzero(is_on[topic]).tolist()) for topic, share in shares.items()}

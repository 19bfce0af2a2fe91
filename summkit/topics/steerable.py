"""What lets a reader steer a trained summarizer by its topics."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from summkit.config import Fraction
from summkit.data.featurizer import Features, Featurizer, featurize
from summkit.data.shard import Shard
from summkit.summarizer.model import Steering
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.text import Candidates
from summkit.topics import health
from summkit.topics.base import WANTED, Topics
from summkit.topics.joining import Joined, steered_rows
from summkit.topics.sentences import passage_mixtures, sentence_topics, steady_topics, topic_shares

_HEADING_WORDS = 6
_NAMED_TOPICS = 3
_FAINT_SHARE = 0.1
_TELLING_WORDS = 5
_AKIN_ALONE = 0.5
"""What a sentence has with no word of the topic, where the one with most has this and one more."""
_ON_TOPIC = 0.5
"""A passage is on each topic that has this much of the weight of its largest."""


class Steerable(TrainableSummarizer):
    """With `steered_share`, that share of the supervised rows teach it to follow the topic that it is given."""

    def __init__(self, assets: Assets, *, steered_share: Fraction = 0.0, **common: Any) -> None:
        super().__init__(assets, **common)
        self.steered_share = steered_share
        if steered_share:
            self.traits = replace(self.traits, learned=frozenset({"topic"}))

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if options.get("steered_share") and options["topic_model"] is None:
            yield "steered_share needs a topic_model, such as 'gsm'."

    def _with_joined(self, featurizers: list[Featurizer]) -> list[Featurizer]:
        return [*featurizers, Joined(featurizers, self.topic_model.bags)] if self.steered_share else featurizers

    def _steered(self, rows: Sequence[Features]) -> Sequence[Features]:
        if not self.steered_share:
            return rows
        return steered_rows(rows, self.topic_model, self.steered_share, self.hardware.device)

    def featurized(self, documents: Sequence[Candidates], featurizers: Sequence[Featurizer]) -> list[Features]:
        rows = featurize(Shard.tokenize(documents, self.language_rules), featurizers)
        wanted = (document.request.topic for document in documents)
        return [
            row if topic is None else row | {WANTED: np.array([topic])} for row, topic in zip(rows, wanted, strict=True)
        ]

    def steering(self) -> Steering:
        return TopicSteering(self) if self.topic_model else super().steering()


class TopicSteering:
    """Finds the sentences that are on a topic, by a summarizer's topic model."""

    def __init__(self, model: Steerable) -> None:
        self.model, self.topic_model, self.device = model, model.topic_model, model.hardware.device
        self.count: int = self.topic_model.topics

    def words(self, topic: int) -> list[str]:
        top = health.top_words(self._topics_of(Candidates.split("")), _HEADING_WORDS)[topic].tolist()
        return [self.topic_model.vocabulary.words[word] for word in top]

    def main_topics(self, candidates: Candidates) -> list[int]:
        """Order the topics by their share of the passages, and those without any by the mixture of the whole."""
        shares = topic_shares(self.topic_model, candidates, self.model.language_rules, self.device)
        return np.lexsort((-self._topics_of(candidates).mixture[0].cpu().numpy(), -shares)).tolist()

    def weigh(self, candidates: Candidates) -> tuple[Candidates | None, list[str]]:
        topic, among = candidates.request.topic, candidates.request.among
        assert topic is not None
        own, related, words = sentence_topics(self.topic_model, candidates, self.model.language_rules, self.device)
        relevance = related * (own / own.max(1, keepdims=True).clip(1e-30) + _AKIN_ALONE)
        telling, warnings = _without_fillers(candidates, words), []
        if among and related.any():
            if not (share := _shared_out(telling, relevance, passage_mixtures(related), among)[topic]):
                return None, [f"The document has no passage on topic {topic}."]
            telling = telling.without(set(range(len(candidates.spans))) - share)
        elif not (own[topic] * related[topic]).any():
            return candidates, [f"The document has none of topic {topic}'s words, so this is a general summary."]
        elif related[topic].max() < max(_FAINT_SHARE, 1 / self.count):
            main = self.main_topics(candidates)
            larger = ", ".join(map(str, main[: min(main.index(topic), _NAMED_TOPICS)]))
            advice = f" Its largest topics are {larger}." if larger else ""
            warnings.append(f"The document has little of topic {topic}, so its summary may be about another.{advice}")
        return telling.weighed(relevance[topic] / relevance[topic].max()), warnings

    def _topics_of(self, candidates: Candidates) -> Topics:
        bags = self.topic_model.bags
        return steady_topics(self.topic_model, bags.collate(self.model.featurized([candidates], [bags]), self.device))


def _without_fillers(body: Candidates, content_words: np.ndarray) -> Candidates:
    """A sentence such as "We keep in touch." has no topic but its neighbours'."""
    least = min(_TELLING_WORDS, np.median(content_words[list(body.eligible)]) / 2)
    return body.without(set(np.flatnonzero(content_words < least).tolist()))


def _shared_out(
    body: Candidates, relevance: np.ndarray, passages: np.ndarray, topics: Sequence[int]
) -> dict[int, set[int]]:
    """Each topic in turn takes the most relevant free sentence that is on it, with its antecedents.

    A topic whose sentences are all taken has them too, and one that no passage is on has none.
    """
    is_on = (passages >= _ON_TOPIC * passages.max(0)) & (relevance > 0) & np.array(body.eligible)
    free, shares = set(range(len(body.spans))), {topic: set[int]() for topic in topics}
    turns = deque((topic, iter(np.argsort(-relevance[topic], kind="stable").tolist())) for topic in topics)
    while turns:
        topic, queue = turns.popleft()
        if (best := next((index for index in queue if index in free and is_on[topic, index]), None)) is not None:
            taken = {
                index for index in body.checks.with_antecedents(best) or [best] if index in free and is_on[topic, index]
            }
            shares[topic] |= taken
            free -= taken
            turns.append((topic, queue))
    return {topic: share or set(np.flatnonzero(is_on[topic]).tolist()) for topic, share in shares.items()}

"""What lets a reader steer a trained summarizer by its topics."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from summkit.config import Fraction
from summkit.data.featurizer import Features, Featurizer, featurize
from summkit.data.shard import Shard
from summkit.summarizer import Summary
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.text import Document, Request
from summkit.text.body import Body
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
_NO_PASSAGE = "The document has no passage on topic"


@dataclass(frozen=True, repr=False)
class _OneOfSeveral(Request):
    among: tuple[int, ...] = ()
    """All the topics that the document is summarized by. They share out its sentences, so that none is said twice."""


class Steerable(TrainableSummarizer):
    """With `steered_share`, that share of the supervised rows teach it to follow the topic that it is given."""

    def __init__(self, assets: Assets, *, steered_share: Fraction = 0.0, **common: Any) -> None:
        super().__init__(assets, **common)
        self.steered_share = steered_share
        if steered_share:
            self._learned_requests |= {"topic"}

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

    def _featurized(self, documents: Sequence[Document], featurizers: Sequence[Featurizer]) -> list[Features]:
        rows = featurize(Shard.tokenize(documents, self._language), featurizers)
        wanted = (document.request.topic for document in documents)
        return [
            row if topic is None else row | {WANTED: np.array([topic])} for row, topic in zip(rows, wanted, strict=True)
        ]

    def _topic_count(self) -> int:
        return self.topic_model.topics if self.topic_model else super()._topic_count()

    def _topics_of(self, document: Document) -> Topics:
        bags = self.topic_model.bags
        return steady_topics(self.topic_model, bags.collate(self._featurized([document], [bags]), self.hardware.device))

    def _main_topics(self, document: Document) -> list[int]:
        """The largest first. Those that lead in no passage follow by the mixture of the whole."""
        shares = topic_shares(self.topic_model, document, self._language, self.hardware.device)
        return np.lexsort((-self._topics_of(document).mixture[0].cpu().numpy(), -shares)).tolist()

    def _topic_requests(self, document: Document, count: int) -> list[Request]:
        main = tuple(self._main_topics(document)[:count])
        return [
            _OneOfSeveral(document.request.focus, topic, main, language=document.request.language) for topic in main
        ]

    def _weighed_by_topic(self, body: Body) -> tuple[Body, list[str]]:
        topic = body.request.topic
        assert topic is not None
        own, kindred, words = sentence_topics(self.topic_model, body, self._language, self.hardware.device)
        relevance = kindred * (own / own.max(1, keepdims=True).clip(1e-30) + _AKIN_ALONE)
        telling, warnings = _without_fillers(body, words), []
        if isinstance(body.request, _OneOfSeveral) and kindred.any():
            if not (share := _shared_out(telling, relevance, passage_mixtures(kindred), body.request.among)[topic]):
                return body, [f"{_NO_PASSAGE} {topic}."]
            telling = telling.without(set(range(len(body.spans))) - share)
        elif not (own[topic] * kindred[topic]).any():
            return body, [f"The document has none of topic {topic}'s words, so this is a general summary."]
        elif kindred[topic].max() < max(_FAINT_SHARE, 1 / self._topic_count()):
            main = self._main_topics(body)
            larger = ", ".join(map(str, main[: min(main.index(topic), _NAMED_TOPICS)]))
            advice = f" Its largest topics are {larger}." if larger else ""
            warnings.append(f"The document has little of topic {topic}, so its summary may be about another.{advice}")
        return telling.weighed(relevance[topic] / relevance[topic].max()), warnings

    def _with_request(self, summary: Summary, request: Request) -> Summary:
        if said := [warning for warning in summary.warnings if warning.startswith(_NO_PASSAGE)]:
            summary = Summary([], said)  # A summarizer can't be given no sentences, so it made a general summary.
        if request.topic is not None:
            top = health.top_words(self._topics_of(Document("", [])), _HEADING_WORDS)[request.topic].tolist()
            summary = replace(summary, topic_words=[self.topic_model.vocabulary.words[word] for word in top])
        return super()._with_request(summary, request)


def _without_fillers(body: Body, content_words: np.ndarray) -> Body:
    """A sentence such as "We keep in touch." has no topic but its neighbours'."""
    least = min(_TELLING_WORDS, np.median(content_words[list(body.candidates)]) / 2)
    return body.without(set(np.flatnonzero(content_words < least).tolist()))


def _shared_out(body: Body, relevance: np.ndarray, passages: np.ndarray, topics: Sequence[int]) -> dict[int, set[int]]:
    """Each topic in turn takes the most relevant free sentence that is on it, with those that this leans on.

    A topic whose sentences are all taken has them too, and one that no passage is on has none.
    """
    is_on = (passages >= _ON_TOPIC * passages.max(0)) & (relevance > 0) & np.array(body.candidates)
    free, shares = set(range(len(body.spans))), {topic: set[int]() for topic in topics}
    turns = deque((topic, iter(np.argsort(-relevance[topic], kind="stable").tolist())) for topic in topics)
    while turns:
        topic, queue = turns.popleft()
        if (best := next((index for index in queue if index in free and is_on[topic, index]), None)) is not None:
            taken = {index for index in body.chain(best) or [best] if index in free and is_on[topic, index]}
            shares[topic] |= taken
            free -= taken
            turns.append((topic, queue))
    return {topic: share or set(np.flatnonzero(is_on[topic]).tolist()) for topic, share in shares.items()}

"""What lets a reader steer a trained summarizer by its topics."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import numpy as np

from summkit.config import Fraction
from summkit.data.featurizer import Features, Featurizer, featurize
from summkit.data.shard import Shard
from summkit.summarizer import Summary
from summkit.summarizer.assets import Assets
from summkit.summarizer.trainable import TrainableSummarizer
from summkit.text import Document, Request
from summkit.text.body import Body
from summkit.topics import health
from summkit.topics.base import WANTED, Topics
from summkit.topics.joining import Joined, steered_rows
from summkit.topics.sentences import ContentWords, sentence_shares, steady_topics

_HEADING_WORDS = 6
_NAMED_TOPICS = 3
_FAINT_SHARE = 0.1
_TELLING_WORDS = 5
_AKIN_ALONE = 0.5
"""What a sentence has with no word of the topic, where the one with most has this and one more."""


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
        return self._topics_of(document).mixture[0].argsort(descending=True, stable=True).tolist()

    def _topic_requests(self, document: Document, count: int) -> list[Request]:
        main = tuple(self._main_topics(document)[:count])
        return [
            _OneOfSeveral(document.request.focus, topic, main, language=document.request.language) for topic in main
        ]

    def _weighed_by_topic(self, body: Body) -> tuple[Body, list[str]]:
        topic = body.request.topic
        assert topic is not None
        topics = list(body.request.among) if isinstance(body.request, _OneOfSeveral) else [topic]
        (row,) = self._featurized([body], [ContentWords(self.topic_model.vocabulary, len(body.spans))])
        own, kindred = sentence_shares(self.topic_model, row, topics, self.hardware.device)
        place, warnings = topics.index(topic), []
        if not (own[place] * kindred[place]).any():
            return body, [f"The document has none of topic {topic}'s words, so this is a general summary."]
        if kindred[place].max() < max(_FAINT_SHARE, 1 / self._topic_count()):
            main = self._main_topics(body)
            larger = ", ".join(map(str, main[: min(main.index(topic), _NAMED_TOPICS)]))
            advice = f" Its largest topics are {larger}." if larger else ""
            warnings.append(f"The document has little of topic {topic}, so its summary may be about another.{advice}")
        relevance = kindred * (own / own.max(1, keepdims=True).clip(1e-30) + _AKIN_ALONE)
        body = _without_fillers(body, row["content_lengths"])
        if len(topics) > 1 and (shares := _shared_out(body, relevance))[place]:
            body = body.without(set(range(len(body.spans))) - shares[place])
        return body.weighed(relevance[place] / relevance[place].max()), warnings

    def _with_request(self, summary: Summary, request: Request) -> Summary:
        if request.topic is not None:
            top = health.top_words(self._topics_of(Document("", [])), _HEADING_WORDS)[request.topic].tolist()
            summary = replace(summary, topic_words=[self.topic_model.vocabulary.words[word] for word in top])
        return super()._with_request(summary, request)


def _without_fillers(body: Body, content_words: np.ndarray) -> Body:
    """A sentence such as "We keep in touch." has no topic but its neighbours'."""
    least = min(_TELLING_WORDS, np.median(content_words[list(body.candidates)]) / 2)
    return body.without(set(np.flatnonzero(content_words < least).tolist()))


def _shared_out(body: Body, relevance: np.ndarray) -> list[set[int]]:
    """Each topic in turn takes its most relevant free sentence, with those that it leans on."""
    shares: list[set[int]] = [set() for _ in relevance]
    queues = [iter(np.argsort(-each, kind="stable").tolist()) for each in relevance]
    free = {index for index, wanted in enumerate(body.candidates) if wanted}
    for share, queue in cycle(zip(shares, queues, strict=True)):
        if not free:
            break
        best = next(index for index in queue if index in free)
        taken = free.intersection(body.chain(best) or [best])
        share |= taken
        free -= taken
    return shares

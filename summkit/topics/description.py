"""What a trained model's topics are, and how good."""

from collections.abc import Iterable, Iterator
from statistics import fmean
from typing import Any

import torch

from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.documents.example import Example
from summkit.metrics.coherence import coherence
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.summarizer import Summarizer, pipeline
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.topics import health
from summkit.topics.sentences import topic_shares


class TopicReport:
    """Describes a trained model's topics. `name` is what a message calls the model."""

    def __init__(self, model: Summarizer, name: str) -> None:
        if not isinstance(model, TrainableSummarizer) or model.topic_model is None:
            raise SummkitError(f"'{name}' has no topic model.")
        self.model = model
        self.words = model.topic_model.vocabulary.words
        with model.inference():
            self.topics = model.topic_model(torch.zeros(1, len(self.words), device=model.hardware.device)).topics

    def top_words(self, count: int = health.TOP_WORDS) -> list[list[str]]:
        return [[self.words[word] for word in topic] for topic in health.top_words(self.topics, count).tolist()]

    def quality(self, references: Iterable[str] | None, name: str | None) -> dict[str, Any]:
        """Measure the top ten words. Coherence needs references, and its means are of the topics that have one."""
        figures = {"c_v": None, "npmi": None, "diversity": health.diversity(self.topics)}
        if references is None:
            return figures | {"references": None, "by_topic": None}
        found = coherence(self.top_words(), references, self.model.language_rules)
        if found.absent:
            unmeasured = f" {found.c_v.count(None)} topic(s) lack half their words or more, and get no figure."
            console.warn(
                f"{len(found.absent)} top word(s), such as '{found.absent[0]}', are in no reference text, "
                f"and are left out of their topics' coherence.{unmeasured if None in found.c_v else ''}"
            )
        return figures | {
            "c_v": _mean(found.c_v),
            "npmi": _mean(found.npmi),
            "references": {"name": name, "documents": found.texts, "absent_words": len(found.absent)},
            "by_topic": {"c_v": found.c_v, "npmi": found.npmi},
        }

    def shares(self, examples: Iterable[Example]) -> Iterator[dict[str, Any]]:
        """Yield, for each text, the share of its words that stand in passages on each topic."""
        model = self.model
        for example in examples:
            whole = pipeline.split(model, example)
            shares = topic_shares(model.topic_model, whole, model.language_rules, model.hardware.device)
            yield {"id": example.id, "mixture": shares.tolist()} if shares.any() else next(self.mixtures([example]))

    def mixtures(self, examples: Iterable[Example]) -> Iterator[dict[str, Any]]:
        """Yield the mixture that the model infers from each text as one bag of words. A fusion is given this."""
        model = self.model
        for example in examples:
            shard = Shard.tokenize([pipeline.split(model, example)], model.language_rules)
            with model.inference():
                output = model.topic_model.read(featurize(shard, [model.topic_model.bags]), model.hardware.device)
            if not output.words[0]:
                console.warn(f"{example.id} has none of the topics' words, so its mixture says nothing about it.")
            yield {"id": example.id, "mixture": output.topics.mixture[0].tolist()}


def _mean(values: Iterable[float | None]) -> float | None:
    measured = [value for value in values if value is not None]
    return fmean(measured) if measured else None

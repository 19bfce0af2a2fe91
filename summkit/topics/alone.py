"""A topic model with no summarizer around it."""

from collections.abc import Sequence
from typing import Any

from summkit.config import Spec
from summkit.data.featurizer import Features, Featurizer
from summkit.runtime.errors import SummkitError, setting
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.model import Steering
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.summarizer.terms import Terms
from summkit.text import Candidates
from summkit.topics.base import TopicModel


@Summarizer.register("topics")
class TopicsAlone(TrainableSummarizer):
    """Only a topic model, to study, or to reuse in other experiments through `topics_from`."""

    writes_summaries = False

    def __init__(self, assets: Assets, *, topic_model: Spec[TopicModel] = Spec("gsm"), **common: Any) -> None:
        super().__init__(assets, **common)
        self.topic_model = topic_model.build(assets)

    def featurizers(self) -> list[Featurizer]:
        return [self.topic_model.bags]

    def supervised_terms(self, rows: Sequence[Features], topic_weight: float) -> Terms:
        raise _only_topics()

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        raise _only_topics()

    def steering(self) -> Steering:
        raise _only_topics()


def _only_topics() -> SummkitError:
    reuse = setting("topics_from", "MODEL")
    return SummkitError(f"This model has only topics. Look at them with summkit topics, or train with {reuse}.")

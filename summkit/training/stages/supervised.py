"""Learning to imitate the references."""

from collections.abc import Sequence
from typing import Any

from summkit.config import NonNegative, Spec
from summkit.data.featurizer import Features
from summkit.summarizer.terms import Terms
from summkit.summarizer.trainable import TrainableSummarizer
from summkit.training.schedules import Schedule
from summkit.training.stages.base import Stage, Step


@Stage.register("supervised")
class Supervised(Stage):
    """Teacher forcing, jointly with the topic model."""

    def __init__(
        self,
        model: TrainableSummarizer,
        *,
        topic_weight: NonNegative = 1.0,
        schedule: Spec[Schedule] = Spec("plateau"),
        **common: Any,
    ) -> None:
        super().__init__(model, schedule=schedule, **common)
        self.topic_weight = topic_weight

    def terms(self, rows: Sequence[Features], step: Step) -> Terms:
        return self.model.supervised_terms(rows, self.topic_weight)

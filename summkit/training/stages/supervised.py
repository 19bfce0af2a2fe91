"""Learning to imitate the references."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from summkit.config import Count, NonNegative, Spec
from summkit.data.featurizer import Features
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.summarizer.terms import Terms
from summkit.training.schedules import Schedule
from summkit.training.stages.base import Stage, Step


@Stage.register("supervised")
class Supervised(Stage):
    """Teacher forcing, jointly with the topic model.

    With `micro_batch_size`, a worker accumulates the gradients of several passes, each over documents of like
    length, with no more tokens than that many of the batch's longest.
    """

    def __init__(
        self,
        model: TrainableSummarizer,
        *,
        topic_weight: NonNegative = 1.0,
        micro_batch_size: Count | None = None,
        schedule: Spec[Schedule] = Spec("plateau"),
        **common: Any,
    ) -> None:
        super().__init__(model, schedule=schedule, **common)
        self.topic_weight = topic_weight
        self.micro_batch_size = micro_batch_size

    @classmethod
    def check_model(cls, model: Spec[Any], options: Mapping[str, Any]) -> Iterator[str]:
        yield from super().check_model(model, options)
        if options.get("micro_batch_size") and not model.cls.shares_denominator:
            yield f"a model of type '{model.type}' can't accumulate gradients. Lower batch_size instead."

    def terms(self, rows: Sequence[Features], step: Step) -> Terms:
        return self.model.supervised_terms(rows, self.topic_weight)

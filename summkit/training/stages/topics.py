"""Pre-training the topic model."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from torch import nn

from summkit.config import Count, Fraction, Positive, Spec
from summkit.data.featurizer import Features, Featurizer
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.summarizer.terms import Terms
from summkit.training.optimizers import Optimizer
from summkit.training.stages.base import Stage, Step


@Stage.register("topics")
class TopicPretraining(Stage):
    """Trains the topic model alone. The KL term grows to full weight over `kl_warmup` of the steps."""

    trains_summaries = False

    def __init__(
        self,
        model: TrainableSummarizer,
        *,
        kl_warmup: Fraction = 0.3,
        order: int = 10,
        target_steps: Count = 600,
        epoch_range: tuple[Positive, Positive] = (1, 30),
        batch_size: Count = 64,
        optimizer: Spec[Optimizer] = Spec("adam", lr=0.002),
        **common: Any,
    ) -> None:
        common |= {"target_steps": target_steps, "epoch_range": epoch_range, "batch_size": batch_size}
        super().__init__(model, order=order, optimizer=optimizer, **common)
        self.kl_warmup = kl_warmup

    @classmethod
    def check_model(cls, model: Spec[Any], options: Mapping[str, Any]) -> Iterator[str]:
        if model.options["topic_model"] is None:
            yield "the model has no topic_model to train. Give it one, or set this stage to null."

    def planned_steps(self, documents: int) -> int:
        """Plan no steps for a topic model that is fitted once and frozen."""
        return super().planned_steps(documents) if any(self.parameter_groups()) else 0

    def featurizers(self) -> list[Featurizer]:
        return [self.model.topic_model.bags]

    def parameter_groups(self) -> list[list[nn.Parameter]]:
        return super().parameter_groups()[1:]

    def terms(self, rows: Sequence[Features], step: Step) -> Terms:
        kl_weight = min(1.0, step.progress / self.kl_warmup) if self.kl_warmup else 1.0
        return self.model.topic_model.read(rows, self.model.hardware.device).terms(1.0, kl_weight)

    def validation_terms(self, rows: Sequence[Features]) -> Terms:
        terms = self.model.topic_model.read(rows, self.model.hardware.device).terms(1.0)
        return {"task": terms.pop("topic"), **terms}

"""The interface of training stages."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field
from torch import nn

from summkit.config import Component, Count, Positive, Spec
from summkit.data.featurizer import Features, Featurizer
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.summarizer.terms import Terms
from summkit.training.group import Group
from summkit.training.optimizers import Optimizer
from summkit.training.schedules import Schedule

Metric = Literal["rouge", "rouge1", "rouge2", "rougeL", "rougeLsum", "loss"]
"""A validation figure. `rouge` is the mean of ROUGE-1, -2 and -Lsum."""


@dataclass(frozen=True)
class Step:
    group: Group
    progress: float
    """The share of the stage's planned steps that is done."""


class Stage(Component, nn.Module, ABC):
    """An objective, an optimizer and when to stop.

    It runs for `epochs` if that is given. Otherwise it aims at `target_steps`, within `epoch_range`, which
    suits small and large corpora alike. `max_steps` and `patience` can end it sooner. The next stage starts from the
    run's best model so far, or from this stage's last weights, as `hand_over` says.

    Examples:
        >>> @Stage.register("imitate")
        ... class Imitate(Stage):
        ...     def terms(self, rows, step):
        ...         return self.model.supervised_terms(rows, topic_weight=0)
    """

    kind = "stage"
    trains_summaries: ClassVar[bool] = True
    """Whether validation scores summaries, and the result competes for the archive."""

    def __init__(
        self,
        model: TrainableSummarizer,
        *,
        order: int = 20,
        epochs: Positive | None = None,
        target_steps: Count = 3000,
        epoch_range: tuple[Positive, Positive] = (2, 10),
        max_steps: Count | None = None,
        batch_size: Count | Literal["auto"] = 32,
        optimizer: Spec[Optimizer] = Spec("adam"),
        schedule: Spec[Schedule] = Spec("constant"),
        clip_norm: Positive = 2.0,
        validate_every: Count | Annotated[float, Field(gt=0, lt=1)] | None = None,
        monitor: Metric | None = None,
        patience: Count | None = 5,
        hand_over: Literal["best", "last"] = "best",
    ) -> None:
        nn.Module.__init__(self)
        self.model = model
        self.epoch_range = (epochs, epochs) if epochs else epoch_range
        self.target_steps = target_steps
        self.max_steps = max_steps
        if batch_size == "auto":
            assert model.assets.corpus is not None
            batch_size = suited_batch_size(model.assets.corpus.totals["train"])
        self.batch_size: int = batch_size
        self.micro_batch_size: int | None = None
        self.optimizer = optimizer.build()
        self.schedule = schedule.build()
        self.clip_norm = clip_norm
        self.validate_every = validate_every
        self.monitor = monitor if self.trains_summaries else "loss"
        self.patience = patience
        self.hand_over = hand_over

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if options["epoch_range"][0] > options["epoch_range"][1]:
            yield "epoch_range must be [fewest, most]."
        if not cls.trains_summaries and options["monitor"] not in (None, "loss"):
            yield "this stage writes no summaries, so it can monitor only 'loss'."

    @classmethod
    def check_model(cls, model: Spec[Any], options: Mapping[str, Any]) -> Iterator[str]:
        """Yield the reasons why the stage, with these options, can't train this model. Neither is built yet."""
        if cls.trains_summaries and not model.cls.writes_summaries:
            yield f"a model of type '{model.type}' writes no summaries. Set this stage to null."

    def planned_steps(self, documents: int) -> int:
        return count_steps(documents, self.batch_size, self.target_steps, self.epoch_range, self.max_steps)

    def validation_interval(self, steps: int) -> int:
        """Return the steps between validations. `validate_every` is a number of steps, or a share of them."""
        if self.validate_every and self.validate_every >= 1:
            return int(self.validate_every)
        spread = steps * self.validate_every if self.validate_every else steps / 12
        return min(math.ceil(spread), 2000)

    def featurizers(self) -> list[Featurizer]:
        """Return everything that the stage reads from a row."""
        return self.model.featurizers()

    def read_featurizers(self) -> list[Featurizer]:
        """Return `featurizers` as they are applied: to the passages on a row's query, if the model learns those."""
        has_queries = self.trains_summaries and "focus" in self.model.traits.learned
        return self.model.focused(self.featurizers()) if has_queries else self.featurizers()

    def parameter_groups(self) -> list[list[nn.Parameter]]:
        """Return what is trained. Groups are clipped apart, so that one loss's scale can't starve the other's."""
        topics = set(self.model.topic_model.parameters()) if self.model.topic_model else set()
        trained = [parameter for parameter in self.parameters() if parameter.requires_grad]
        return [[each for each in trained if (each in topics) == wanted] for wanted in (False, True)]

    @abstractmethod
    def terms(self, rows: Sequence[Features], step: Step) -> Terms:
        """Return the losses and figures of this worker's rows. Every call must return the same names."""

    def validation_terms(self, rows: Sequence[Features]) -> Terms:
        """Return the figures of validation rows. The term named `task` is the validation `loss`."""
        return self.model.supervised_terms(rows, topic_weight=0)


def signed_score(metrics: Mapping[str, float], name: str) -> float:
    """Return a validation's figure, signed so that higher is better."""
    return -metrics[name] if name == "loss" else metrics[name]


def count_steps(documents: int, batch_size: int, target: int, epochs: Sequence[float], limit: int | None) -> int:
    fewest, most = (math.ceil(each * math.ceil(documents / batch_size)) for each in epochs)
    steps = min(max(target, fewest), most)
    return min(steps, limit or steps)


def suited_batch_size(totals: Mapping[str, int]) -> int:
    """Choose a power of two. A small corpus needs many steps, and a step's words must fit in memory."""
    wanted = min(math.sqrt(totals["documents"]) / 5, 250_000 * totals["documents"] / totals["words"], 128)
    return 2 ** round(math.log2(max(wanted, 4)))

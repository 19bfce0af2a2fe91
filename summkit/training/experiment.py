"""The whole configuration of a run that trains a network."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from summkit.config import Count, Spec
from summkit.config.options import Location
from summkit.config.overrides import flatten
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import read_json
from summkit.summarizer.models.archive import Archive, network_archive
from summkit.summarizer.models.locations import locate_part, require_archive
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.topics.base import COUNT_FILE
from summkit.training.base import BaseExperiment
from summkit.training.search.settings import Search
from summkit.training.stages.base import Metric, Stage
from summkit.training.trackers import Tracker


@dataclass(kw_only=True)
class Experiment(BaseExperiment):
    """An experiment that trains a network.

    With `fall_back`, the run keeps the light model or the default method where the network is not clearly better.
    """

    stages: dict[str, Spec[Stage] | None]
    start_from: Location | None = None
    topics_from: Location | None = None
    metric: Metric = "rouge"
    keep_best: Count = 1
    validation_limit: Count | None = 2000
    rouge_limit: Count | None = None
    fall_back: bool = False
    deterministic: bool = False
    search: Spec[Search] | None = None
    trackers: Sequence[Spec[Tracker]] = (Spec("tensorboard"),)
    finds_parts: ClassVar[bool] = True

    @property
    def falls_back(self) -> bool:
        """Whether a simpler model may take the network's place. None can stand in for topics, or for a writer.

        Nor can it for a model that the run starts from, which may have seen the documents that would judge it.
        """
        is_plain = self.model.type == "extractive" and not self.model.options["topic_model"]
        return self.fall_back and is_plain and not self.start_from

    @property
    def ordered_stages(self) -> dict[str, Spec[Stage]]:
        chosen = [(name, stage) for name, stage in self.stages.items() if stage]
        return dict(sorted(chosen, key=lambda pair: pair[1].options["order"]))

    def folders(self) -> list[Path]:
        """Return what every worker must see: the cache, and the models on disk that the run starts from."""
        named = [self.start_from, self.topics_from, *dict(flatten(self.model.config())).values()]
        paths = (Path(name) for name in named if isinstance(name, str | Path))
        return [self.cache_folder, *(path for path in paths if path.is_absolute() and path.is_dir())]

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        yield from super().check(options)
        for key, find in (("start_from", network_archive), ("topics_from", stored_topic_model)):
            try:
                if options.get(key):
                    find(options[key])
            except SummkitError as error:
                yield f"{key}: {error}"
        model = options["model"]
        if not issubclass(model.cls, TrainableSummarizer):
            yield f"model.type: '{model.type}' has nothing to train. Use it directly in summarize or evaluate."
            return
        # The archive that a run starts from may have copies of them.
        for key in model.cls.part_options if cls.finds_parts and not options.get("start_from") else ():
            try:
                if model.options.get(key):
                    locate_part(model.options[key])
            except SummkitError as error:
                yield f"model.{key}: {error}"
        if options.get("topics_from") and model.options["topic_model"] is None:
            yield "topics_from: this experiment's model has no topic_model to take them."
        if not any(options["stages"].values()):
            yield "stages: there is no stage to run, such as {supervised: {type: 'supervised'}}."
        orders = [stage.options.get("order") for stage in options["stages"].values() if stage]
        if any(order is not None and orders.count(order) > 1 for order in orders):
            yield "stages: two stages have the same 'order', which is what decides which runs first."
        for name, stage in options["stages"].items():
            problems = stage.cls.check_model(model, stage.options) if stage else ()
            yield from (f"stages.{name}: {problem}" for problem in problems)


class Draft(Experiment):
    """An experiment that is only written out, so the models that it uses may not be trained yet."""

    finds_parts = False


def stored_topic_model(model: str | Path) -> dict[str, Any]:
    """Return the `topic_model` block of a trained model."""
    folder = require_archive(model)
    block = Archive(folder).about["model"].get("topic_model")
    if not block:
        raise SummkitError(f"{model} has no topic model.")
    return block | {"topics": read_json(folder / COUNT_FILE)} if block.get("topics") == "auto" else block

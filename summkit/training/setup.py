"""From an experiment to a model, its stages and their prepared data."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from summkit.data.corpus import Corpus
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.processes import Map
from summkit.summarizer.model import check_request
from summkit.summarizer.models.archive import Archive, network_archive, save_archive
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.locations import ARCHIVE_FOLDER, require_archive
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.text import Request
from summkit.text.digests.arranging import CONDENSED_WORDS
from summkit.training.base import BaseSetup
from summkit.training.card import write_card
from summkit.training.experiment import Experiment
from summkit.training.stages import Stage

_TOPICS = "topic_model."


def prepare_corpus(experiment: Experiment, map_function: Map = map, endpoint: str | None = None) -> Corpus:
    """Find the corpus in the cache, or put it there. `endpoint` is that of a teacher on a server."""
    splitter, cache = experiment.model.options["splitter"], experiment.cache_folder
    with experiment.teaching(endpoint) as teacher:
        return Corpus.prepare(experiment.data, splitter, cache, map_function, teacher, experiment.language)


@dataclass(frozen=True)
class Setup(BaseSetup):
    """Everything that a run starts from. The same experiment and corpus give the same one anywhere."""

    experiment: Experiment
    corpus: Corpus
    model: TrainableSummarizer
    stages: dict[str, Stage]

    @classmethod
    def build(cls, experiment: Experiment, corpus: Corpus) -> "Setup":
        """Build the model and the stages. The model has its vocabularies, and random weights until `prepare`."""
        folder = network_archive(experiment.start_from) if experiment.start_from else None
        stored = Archive(folder).vocabularies() if folder else {}
        if experiment.topics_from:
            stored["topics"] = Archive(require_archive(experiment.topics_from)).vocabularies()["topics"]
        torch.manual_seed(experiment.seed)
        model: Any = experiment.model.build(Assets(stored, corpus, folder))
        if corpus.totals["train"].get("sets") and model.writes_summaries:
            check_request(model, Request(), together=True)
        stages = {name: stage.build(model) for name, stage in experiment.ordered_stages.items()}
        return cls(experiment, corpus, model, stages)

    @property
    def with_queries(self) -> bool:
        return "focus" in self.model.traits.learned

    def plan(self) -> Iterator[str]:
        sizes = ", ".join(f"{name} {len(words):,}" for name, words in self.model.assets.vocabularies.items())
        parameters = sum(each.numel() for each in self.model.parameters())
        yield f"Model: {parameters:,} parameters." + (f" Vocabularies: {sizes}." if sizes else "")
        documents = self.corpus.totals["train"]["documents"]
        for name, stage in self.stages.items():
            steps = stage.planned_steps(documents)
            if not steps:
                yield f"Stage {name}: nothing to train, so it only validates."
                continue
            epochs = steps / -(-documents // stage.batch_size)
            yield (
                f"Stage {name}: up to {steps:,} steps of {stage.batch_size} documents ({epochs:.1f} epochs), "
                f"validated every {stage.validation_interval(steps):,}."
            )

    def omissions(self) -> Iterator[str]:
        train = self.corpus.totals["train"]
        if sets := train.get("sets"):
            yield (
                f"{sets:,} training rows have several documents. Of each, the model reads the sentences that they "
                f"agree on most, up to {CONDENSED_WORDS:,} words."
            )
        yield from self.model.describe_cuts(self.corpus)
        limit, count = self.experiment.validation_limit, self.corpus.totals["validation"]["documents"]
        if limit and limit < count:
            yield f"Validation uses a fixed sample of {limit:,} of {count:,} documents (validation_limit)."
        if (summarized := self.experiment.rouge_limit) and summarized < min(count, limit or count):
            yield f"Validation's ROUGE is that of {summarized:,} documents (rouge_limit)."

    def earlier_language(self) -> tuple[Path, str] | None:
        source = self.experiment.start_from
        return (source, code) if source and (code := Archive(network_archive(source)).language()) else None

    def prepare(self, quiet: bool = False) -> None:
        """Give the model its starting weights, and fill the cache with all that the stages read."""
        own, taken = self.model.state_dict(), {}
        if source := self.experiment.start_from:
            taken = _fitting_weights(source, own)
        if topics := self.experiment.topics_from:
            taken = {name: weights for name, weights in taken.items() if not name.startswith(_TOPICS)}
            taken |= _fitting_weights(topics, own, _TOPICS)
        fresh = own.keys() - taken.keys()
        if any(not name.startswith(_TOPICS) for name in fresh):
            self.model.initialize(self.corpus)
        if any(name.startswith(_TOPICS) for name in fresh):
            self.model.topic_model.initialize(self.corpus)
        if self.model.topic_model:
            self.model.topic_model.observe(self.corpus)
        unused = self.model.load_state_dict(taken, strict=False).unexpected_keys
        for names, fate in ((fresh, "starts fresh, as {} lacks it"), (unused, "in {} is not used")):
            for part in sorted({name.partition(".")[0] for name in names if not quiet}):
                if origin := topics if topics and f"{part}." == _TOPICS else source:
                    console.warn(f"The {part} {fate.format(origin)}.")
        self.model.begin_training()
        featurizers = [featurizer for stage in self.stages.values() for featurizer in stage.read_featurizers()]
        for split in ("train", "validation"):
            self.corpus.dataset(split, featurizers)

    def archive(self, run: Path, weights: dict[str, Tensor], origin: Mapping[str, Any] | None = None) -> None:
        """Write the run's archive, with a card. `origin` is the validation that chose the weights."""
        experiment, weights = self.experiment, self.model.archived_weights(weights)
        save_archive(run / ARCHIVE_FOLDER, experiment.model, self.model.assets, weights, list(experiment.plugins))
        write_card(self, run / ARCHIVE_FOLDER, origin)


def _fitting_weights(source: Path, own: Mapping[str, Tensor], prefix: str = "") -> dict[str, Tensor]:
    stored = Archive(network_archive(source)).weights()
    weights = {name: each for name, each in stored.items() if name.startswith(prefix)}
    for name in own:
        if name in weights and weights[name].shape != own[name].shape:
            raise SummkitError(
                f"The model in {source} has another shape than this experiment's: {name} is "
                f"{list(weights[name].shape)} there and {list(own[name].shape)} here. Use the same sizes."
            )
    return weights

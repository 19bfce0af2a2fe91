"""From an experiment to a model, its stages and their prepared data."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from summkit.data.corpus import Corpus
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.processes import Map
from summkit.summarizer.model import check_request
from summkit.summarizer.models.archive import Archive, save_archive
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.models.locations import ARCHIVE_FOLDER, require_archive
from summkit.summarizer.models.trainable import TrainableSummarizer
from summkit.text import Candidates, Request
from summkit.training.experiment import Experiment
from summkit.training.stages import Stage

_TOPICS = "topic_model."


def prepare_corpus(experiment: Experiment, map_function: Map = map, endpoint: str | None = None) -> Corpus:
    """Find the corpus in the cache, or put it there. `endpoint` is that of a teacher on a server."""
    if endpoint is not None and not experiment.teacher:
        advice = f"Add {option('teacher', 'chat:NAME')}."
        raise SummkitError(f"In training, {option('endpoint')} is for a teacher on a server. {advice}")
    splitter, cache = experiment.model.options["splitter"], experiment.cache_folder
    teacher = experiment.teacher.build(experiment.device, endpoint, cache) if experiment.teacher else None
    try:
        corpus = Corpus.prepare(experiment.data, splitter, cache, map_function, teacher, experiment.language)
        if teacher:
            teacher.remember_server()
        return corpus
    finally:
        if teacher:
            teacher.report()


@dataclass(frozen=True)
class Setup:
    """Everything that a run starts from. The same experiment and corpus give the same one anywhere."""

    experiment: Experiment
    corpus: Corpus
    model: TrainableSummarizer
    stages: dict[str, Stage]

    @classmethod
    def build(cls, experiment: Experiment, corpus: Corpus) -> "Setup":
        """Build the model and the stages. The model has its vocabularies, and random weights until `prepare`."""
        folder = require_archive(experiment.start_from) if experiment.start_from else None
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
        """Documents are scored with their queries only if the model learns from them."""
        return "focus" in self.model.traits.learned

    def documents(self, split: str, rows: Container[int] | None = None) -> Iterator[Candidates]:
        documents = self.corpus.documents(split, rows)
        return documents if self.with_queries else (each.but(request=Request()) for each in documents)

    def tokenizer(self, split: str) -> Tokenizer:
        """Return ROUGE's tokenizer, as `evaluate` would choose it."""
        chosen = Tokenizer.named(self.experiment.rouge_tokenizer, self.experiment.language)
        return chosen.seeing(self.corpus.references(split))

    def teacher_of(self, split: str) -> str | None:
        """Return the model that wrote some of the split's references, if one did."""
        teacher = self.experiment.teacher
        return teacher.options["model"] if teacher and self.corpus.totals[split].get("taught") else None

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
        featurizers = [featurizer for stage in self.stages.values() for featurizer in stage.featurizers()]
        for split in ("train", "validation"):
            self.corpus.dataset(split, featurizers)

    def archive(self, run: Path, weights: dict[str, Tensor]) -> None:
        experiment, weights = self.experiment, self.model.archived_weights(weights)
        save_archive(run / ARCHIVE_FOLDER, experiment.model, self.model.assets, weights, list(experiment.plugins))


def _fitting_weights(source: Path, own: Mapping[str, Tensor], prefix: str = "") -> dict[str, Tensor]:
    stored = Archive(require_archive(source)).weights()
    weights = {name: each for name, each in stored.items() if name.startswith(prefix)}
    for name in own:
        if name in weights and weights[name].shape != own[name].shape:
            raise SummkitError(
                f"The model in {source} has another shape than this experiment's: {name} is "
                f"{list(weights[name].shape)} there and {list(own[name].shape)} here. Use the same sizes."
            )
    return weights

"""From an experiment to a model, its stages and their prepared data."""

from dataclasses import dataclass
from pathlib import Path

import torch

from summkit import console
from summkit.data.corpus import Corpus, Map
from summkit.errors import SummkitError
from summkit.summarizer.archive import Archive
from summkit.summarizer.assets import Assets
from summkit.summarizer.loading import require_archive
from summkit.summarizer.trainable import TrainableSummarizer
from summkit.training.experiment import Experiment
from summkit.training.stages import Stage


def prepare_corpus(experiment: Experiment, map_function: Map = map) -> Corpus:
    return Corpus.prepare(experiment.data, experiment.model.options["splitter"], experiment.cache, map_function)


@dataclass(frozen=True)
class Setup:
    """Everything that a run starts from. The same experiment and corpus give the same one anywhere."""

    experiment: Experiment
    corpus: Corpus
    model: TrainableSummarizer
    stages: dict[str, Stage]

    @classmethod
    def build(cls, experiment: Experiment, corpus: Corpus) -> "Setup":
        """The model has its vocabularies, and random weights until `prepare`."""
        source = experiment.start_from
        stored = Archive(require_archive(source)).vocabularies() if source else None
        torch.manual_seed(experiment.seed)
        model = experiment.model.build(Assets(stored, corpus))
        stages = {name: stage.build(model) for name, stage in experiment.stages.items()}
        return cls(experiment, corpus, model, stages)

    def prepare(self, quiet: bool = False) -> None:
        """Give the model its starting weights, and fill the cache with all that the stages read."""
        if self.experiment.start_from:
            self._take_weights(self.experiment.start_from, quiet)
        else:
            self.model.initialize(self.corpus)
        featurizers = [featurizer for stage in self.stages.values() for featurizer in stage.featurizers()]
        for split in ("train", "validation"):
            self.corpus.dataset(split, featurizers)

    def _take_weights(self, source: Path, quiet: bool) -> None:
        weights, own = Archive(require_archive(source)).weights(), self.model.state_dict()
        clashes = [name for name in own if name in weights and weights[name].shape != own[name].shape]
        if clashes:
            name = clashes[0]
            raise SummkitError(
                f"The model in {source} has another shape than this experiment's: {name} is "
                f"{list(weights[name].shape)} there and {list(own[name].shape)} here. Use the same sizes."
            )
        if own.keys() - weights.keys():
            self.model.initialize(self.corpus)
        missing, unused = self.model.load_state_dict(weights, strict=False)
        for names, fate in ((missing, "starts fresh, as {} lacks it"), (unused, "in {} is not used")):
            for part in sorted({name.partition(".")[0] for name in names if not quiet}):
                console.warn(f"The {part} {fate.format(source)}.")

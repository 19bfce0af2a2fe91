"""The interface between a neural summarizer and the training loop."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import torch
from torch import Tensor, nn

from summkit.config import Spec
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer
from summkit.runtime.devices.hardware import Hardware
from summkit.runtime.locks import networks
from summkit.summarizer.base import Summarizer
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.terms import Terms
from summkit.text import Candidates, Splitter
from summkit.text.languages.choosing import ExpectedLanguage
from summkit.text.languages.english import stored_language


@dataclass
class Audit:
    """Lends a model the `known` features of earlier validations, and collects its new ones and its losses."""

    known: Mapping[Hashable, Features]
    takes_loss: bool
    made: dict[Hashable, Features] = field(default_factory=dict)
    terms: list[Terms] = field(default_factory=list)

    def rows(
        self, documents: Sequence[Candidates], featurize: Callable[[Sequence[Candidates]], Sequence[Features]]
    ) -> list[Features]:
        keys = [(hash(each.text), hash(tuple(each.spans)), hash(tuple(each.references))) for each in documents]
        if new := {key: each for key, each in zip(keys, documents, strict=True) if key not in self.known}:
            self.made.update(zip(new, featurize(list(new.values())), strict=True))
        return [self.known[key] if key in self.known else self.made[key] for key in keys]


class TrainableSummarizer(Summarizer, nn.Module):
    """A summarizer with weights, which stages train and an archive stores."""

    topic_model: Any  # A `TopicModel`, or None.
    writes_summaries: ClassVar[bool] = True
    shares_denominator: ClassVar[bool] = False
    """Whether all the weighted supervised terms have the same count, which gradient accumulation needs."""
    summarizes_in_fp32: ClassVar[bool] = True
    """Whether `auto` precision lowers only training, so that no summary depends on its batch or its machine."""
    part_options: ClassVar[tuple[str, ...]] = ()  # The options that name other models, which it uses frozen.
    audit: Audit | None = None  # Set during validation, if `can_be_audited`.

    def __init__(self, assets: Assets, *, splitter: Spec[Splitter] = Spec("rules")) -> None:
        nn.Module.__init__(self)
        self.assets = assets
        self.topic_model = None
        self.parts: list[Any] = []
        self.splitter = splitter.build()
        self.language = assets.language()  # None is for a model of format 1, which read all text as English.
        self.language_rules = stored_language(self.language)
        self.traits = replace(self.traits, language=ExpectedLanguage(self.language, english_only=self.language is None))
        self.hardware = Hardware(torch.device("cpu"))

    def place(self, hardware: Hardware) -> None:
        self.hardware = hardware
        self.to(hardware.device)
        for part in self.parts:
            part.place(hardware)

    @contextmanager
    def inference(self) -> Iterator[None]:
        """Turn off sampling, dropout and gradients for a block, also in the middle of training."""
        with networks:
            modes = {module: module.training for module in self.modules()}
            steady = self.hardware.automatic and self.summarizes_in_fp32
            self.eval()
            try:
                with torch.no_grad(), (replace(self.hardware, bf16=False) if steady else self.hardware).autocast():
                    yield
            finally:
                for module, training in modes.items():
                    module.training = training

    def initialize(self, corpus: Corpus) -> None:
        """Set the weights that start from the data, such as word vectors. The topic model sets its own."""

    def begin_training(self) -> None:
        """Add what exists only in training. It is called once the model has its starting weights."""

    def can_be_audited(self) -> bool:
        """Tell whether validation may keep its features, and take the loss from the pass in which it summarizes."""
        return False

    def archived_weights(self, weights: dict[str, Tensor]) -> dict[str, Tensor]:
        """Return the weights of training as an archive stores them."""
        return weights

    def rate_scales(self) -> dict[nn.Parameter, float]:
        """Return the weights that train at a multiple of the stage's rate, such as pre-trained ones beside new ones."""
        return {}

    def describe_cuts(self, corpus: Corpus) -> Iterator[str]:
        """Say how much of the training data lies past the model's limits."""
        yield from ()

    def focused(self, featurizers: list[Featurizer]) -> list[Featurizer]:
        """Return featurizers that give these features for what it reads of a row, once it learns from queries."""
        return featurizers

    def padded_size(self, row: Features) -> int:
        """Count the tokens that a training row takes in a batch. Micro-batches are formed by it."""
        return 1

    @abstractmethod
    def featurizers(self) -> list[Featurizer]:
        """Return the featurizers of everything that `supervised_terms` reads."""

    @abstractmethod
    def supervised_terms(self, rows: Sequence[Features], topic_weight: float) -> Terms:
        """Return the loss of imitating the references, named `task`, and any other terms."""

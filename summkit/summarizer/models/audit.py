"""Letting validation keep a model's features, and take its loss from the very pass in which it summarizes."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field

from summkit.data.featurizer import Features
from summkit.summarizer.terms import Terms
from summkit.text import Candidates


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

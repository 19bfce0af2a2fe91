"""The base class of fusions, and those of the two papers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, Literal

import torch
from torch import Tensor, nn

from summkit.config import Component, Count
from summkit.runtime.errors import SummkitError
from summkit.summarizer.terms import Term, Terms
from summkit.topics import Topics


@dataclass(frozen=True)
class FusionSizes:
    """Gives a fusion the states' width, and the numbers of topics, of the topics' words and of context vectors."""

    hidden: int
    topics: int
    vocabulary: int
    contexts: int


@dataclass(frozen=True)
class Fused:
    """What a fusion was given for a batch, and what it made of that.

    Attributes:
        before: (batch, positions, hidden), the states that it was given.
        after: The states that it returned.
        mask: (batch, positions), false at padding.
        topics: The documents' topics.
        contexts: (batch, contexts, hidden).
    """

    before: Tensor
    after: Tensor
    mask: Tensor
    topics: Topics
    contexts: Tensor

    def mean(self, values: Tensor) -> Tensor:
        """Average `values` (batch, positions) over each document's real positions: (batch,)."""
        return values.float().where(self.mask, 0).sum(1) / self.mask.sum(1)


class Fusion(Component, nn.Module, ABC):
    """Mixes topics into hidden states. It keeps no state and treats each position alone.

    The constructor takes a `FusionSizes`, then the fusion's own options by keyword.

    Examples:
        >>> fusion, states = Gated(FusionSizes(hidden=4, topics=2, vocabulary=3, contexts=1)), torch.ones(1, 5, 4)
        >>> fusion(states, Topics(torch.full((1, 2), 1 / 2), torch.full((2, 3), 1 / 3)), states[:, :1]).shape
        torch.Size([1, 5, 4])
    """

    kind = "fusion"

    def __init__(self, sizes: FusionSizes | None = None, /) -> None:
        nn.Module.__init__(self)

    @abstractmethod
    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        """Return new `states` (batch, positions, hidden). `contexts` are (batch, contexts, hidden), of the whole."""

    def figures(self, topics: Topics, contexts: Tensor) -> dict[str, Tensor]:
        """Return values for each document, (batch,), whose means go into the run's metrics."""
        return {}

    def losses(self, fused: Fused) -> dict[str, tuple[float, Tensor]]:
        """Return the fusion's own terms of the training loss, each as a weight and a value for each document, (batch,).

        Each value's mean is logged, without its weight. A weight of zero makes it a figure that is only logged.
        """
        return {}


def fusion_terms(fusion: Fusion, fused: Fused, side: str = "", counts: Tensor | None = None) -> Terms:
    """Return the fusion's figures and losses. With `counts`, each document's loss counts that many times."""
    figures, terms = fusion.figures(fused.topics, fused.contexts), {}
    for name, values in figures.items():
        terms[side + name] = Term(values.detach().sum(), len(values))
    for name, (weight, values) in fusion.losses(fused).items():
        if values.shape != (len(fused.mask),):
            wanted = f"one value for each of the batch's {len(fused.mask)} documents"
            raise SummkitError(f"{type(fusion).__name__}.losses must give '{name}' {wanted}, not {list(values.shape)}.")
        times = torch.ones_like(values, dtype=torch.long) if counts is None else counts
        terms[f"{side or 'fusion_'}{name}"] = Term((values.float() * times).sum(), times.sum(), weight)
    return terms


@Fusion.register("tr")
class TopicRepresentation(Fusion):
    """Joins each state with the document's topic mixture: relu(W [h; θ]) (TAE-TR; Song and Jing, eq. 2)."""

    def __init__(self, sizes: FusionSizes) -> None:
        super().__init__()
        self.merge = nn.Linear(sizes.hidden + sizes.topics, sizes.hidden, bias=False)

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        mixture = topics.mixture[:, None].expand(-1, states.shape[1], -1)
        return self.merge(torch.cat([states, mixture], dim=-1)).relu()


@Fusion.register("twd")
class TopicWordDistribution(Fusion):
    """Joins each state with its affinity to every topic: relu(W [h; β E P h]) (TAE-TWD; Song and Jing, eq. 3).

    The paper multiplies h by the topic-word matrix β, whose shapes don't agree. Learned vectors E for
    the topic vocabulary, and a map P between their width and the states', bridge the two.
    """

    def __init__(self, sizes: FusionSizes, *, embedding_size: Count = 128) -> None:
        super().__init__()
        self.word_vectors = nn.Parameter(torch.randn(sizes.vocabulary, embedding_size))
        self.to_hidden = nn.Linear(embedding_size, sizes.hidden, bias=False)
        self.merge = nn.Linear(sizes.hidden + sizes.topics, sizes.hidden, bias=False)

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        topic_vectors = self.to_hidden(topics.topic_words @ self.word_vectors)
        return self.merge(torch.cat([states, states @ topic_vectors.T], dim=-1)).relu()


@Fusion.register("concat")
class Concatenation(Fusion):
    """Topic-aware states without a gate: c = f([h; θ]) (Nguyen et al., eq. 8 and 9).

    With `start` at identity, f is h + V tanh(W [h; θ]) from V = 0. At random, it is tanh(W [h; θ]).
    """

    def __init__(self, sizes: FusionSizes, *, start: Literal["identity", "random"] = "identity") -> None:
        super().__init__()
        # W in two parts. A mixture sums to 1, so its part is drawn as an embedding is, or h would drown it.
        self.from_states = nn.Linear(sizes.hidden, sizes.hidden)
        self.from_topics = nn.Linear(sizes.topics, sizes.hidden, bias=False)
        nn.init.normal_(self.from_topics.weight)
        self.output = None
        if start == "identity":
            self.output = nn.Linear(sizes.hidden, sizes.hidden, bias=False)
            nn.init.zeros_(self.output.weight)

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        hidden = (self.from_states(states) + self.from_topics(topics.mixture)[:, None]).tanh()
        return hidden if self.output is None else states + self.output(hidden)


@Fusion.register("gated")
class Gated(Concatenation):
    """Gates `concat`'s state c: λ c + (1 - λ) h, with λ = σ(W contexts + b) (Nguyen et al., eq. 7 to 14)."""

    def __init__(self, sizes: FusionSizes, *, gate_bias: float = 0.0, **common: Any) -> None:
        super().__init__(sizes, **common)
        self.gate = nn.Linear(sizes.contexts * sizes.hidden, sizes.hidden)
        nn.init.constant_(self.gate.bias, gate_bias)

    def openness(self, contexts: Tensor) -> Tensor:
        """Return λ, one vector for each document (eq. 7 and 11): (batch, hidden)."""
        return self.gate(contexts.flatten(1)).sigmoid()

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        return states + self.openness(contexts)[:, None] * (super().forward(states, topics, contexts) - states)

    def figures(self, topics: Topics, contexts: Tensor) -> dict[str, Tensor]:
        return {"gate": self.openness(contexts).float().mean(1)}


@Fusion.register("none")
class NoFusion(Fusion):
    """Leaves the states as they are, as the Basic Encoder does."""

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        return states

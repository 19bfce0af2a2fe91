"""Topic-aware states (Nguyen et al., eq. 8 and 9): the ablation without a gate."""

from typing import Literal

from torch import Tensor, nn

from summkit.fusion.base import Fusion, FusionSizes
from summkit.topics import Topics


@Fusion.register("concat")
class Concatenation(Fusion):
    """c = f([h; θ]). With `start` at identity, f is h + V tanh(W [h; θ]) from V = 0; at random, tanh(W [h; θ])."""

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

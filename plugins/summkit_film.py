"""FiLM (Perez et al. 2018) as a summkit fusion: the topics scale and shift every hidden unit."""

from torch import Tensor, nn

from summkit.config import Count
from summkit.fusion import Fusion, FusionSizes, Topics


@Fusion.register("film")
class Film(Fusion):
    """h · (1 + scale(θ)) + shift(θ). It starts as the identity, so it can be added to a trained model."""

    def __init__(self, sizes: FusionSizes, *, hidden_size: Count = 64) -> None:
        super().__init__()
        self.read_topics = nn.Sequential(nn.Linear(sizes.topics, hidden_size), nn.Tanh())
        self.modulation = nn.Linear(hidden_size, 2 * sizes.hidden)
        nn.init.zeros_(self.modulation.weight)
        nn.init.zeros_(self.modulation.bias)

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        scale, shift = self.modulation(self.read_topics(topics.mixture))[:, None].chunk(2, dim=-1)
        return states * (1 + scale) + shift

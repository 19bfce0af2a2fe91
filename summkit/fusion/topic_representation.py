"""TAE-TR (Song and Jing, eq. 2)."""

import torch
from torch import Tensor, nn

from summkit.fusion.base import Fusion, FusionSizes
from summkit.topics import Topics


@Fusion.register("tr")
class TopicRepresentation(Fusion):
    """Joins each state with the document's topic mixture: relu(W [h; θ])."""

    def __init__(self, sizes: FusionSizes) -> None:
        super().__init__()
        self.merge = nn.Linear(sizes.hidden + sizes.topics, sizes.hidden, bias=False)

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        mixture = topics.mixture[:, None].expand(-1, states.shape[1], -1)
        return self.merge(torch.cat([states, mixture], dim=-1)).relu()

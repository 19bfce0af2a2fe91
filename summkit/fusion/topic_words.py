"""TAE-TWD (Song and Jing, eq. 3)."""

import torch
from torch import Tensor, nn

from summkit.config import Count
from summkit.fusion.base import Fusion, FusionSizes
from summkit.topics import Topics


@Fusion.register("twd")
class TopicWordDistribution(Fusion):
    """Joins each state with its affinity to every topic: relu(W [h; β E P h]).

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

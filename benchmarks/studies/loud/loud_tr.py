"""TAE-TR with a mixture that the states can't drown, to tell useless topics from unheard ones."""

from dataclasses import replace

from torch import Tensor

from summkit.fusion import Fusion, Topics
from summkit.fusion.base import TopicRepresentation


@Fusion.register("loud_tr")
class LoudTopicRepresentation(TopicRepresentation):
    """Eq. 2 with the mixture times the root of its size, which makes it about as long as a state."""

    def forward(self, states: Tensor, topics: Topics, contexts: Tensor) -> Tensor:
        mixture = topics.mixture * topics.mixture.shape[1] ** 0.5
        return super().forward(states, replace(topics, mixture=mixture), contexts)

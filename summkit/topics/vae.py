"""The topic models of Nguyen et al. (2021), without and with a normalizing flow."""

from typing import Any

from torch import Tensor, nn

from summkit.config import Count, NonNegative, Spec
from summkit.summarizer.models.assets import Assets
from summkit.topics.base import TopicModel, Topics
from summkit.topics.embedded import Embedded
from summkit.topics.flows import Flow


@TopicModel.register("vae")
class Vae(Embedded):
    """The abstractor's baseline: θ = softmax(relu(W z)), and words are drawn from softmax(φ θ + background)."""

    def __init__(
        self, assets: Assets, *, diversity_weight: NonNegative = 0.1, coherence_weight: NonNegative = 2.0, **common: Any
    ) -> None:
        super().__init__(assets, diversity_weight=diversity_weight, coherence_weight=coherence_weight, **common)

    def decode(self, latent: Tensor) -> tuple[Topics, Tensor]:
        mixture = self.to_mixture(latent).relu().softmax(1)
        logits = self.word_logits()
        return Topics(mixture, logits.softmax(1)), (mixture @ logits).log_softmax(1)


@TopicModel.register("flow")
class FlowVae(Vae):
    """The abstractor's: `vae`, with the draw passed through `steps` invertible maps (eq. 2)."""

    def __init__(self, assets: Assets, *, flow: Spec[Flow] = Spec("planar"), steps: Count = 4, **common: Any) -> None:
        super().__init__(assets, **common)
        self.flows = nn.ModuleList(flow.build(self.topics, step) for step in range(steps))

    def transform(self, draw: Tensor) -> tuple[Tensor, Tensor]:
        total = draw.new_zeros(len(draw))
        for flow in self.flows:
            draw, log_determinant = flow(draw)
            total = total + log_determinant
        return draw, total

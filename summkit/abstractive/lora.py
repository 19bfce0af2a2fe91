"""Low-rank adapters (Hu et al. 2022) on a backbone, through `peft`."""

from collections.abc import Iterator, Mapping
from typing import Any

from torch import Tensor, nn

from summkit.config import Configurable, Count, Fraction, Positive
from summkit.runtime.packages import require_packages

_BASE = ".base_layer."


class Lora(Configurable):
    """Adapters on each linear layer but the output's. They train at `rate_scale` times the backbone's rate."""

    def __init__(
        self, *, rank: Count = 16, alpha: Positive = 32, dropout: Fraction = 0.0, rate_scale: Positive = 10
    ) -> None:
        self.rank = rank
        self.alpha = alpha
        self.dropout = dropout
        self.rate_scale = rate_scale

    @staticmethod
    def require_peft() -> None:
        require_packages("peft", subject="model.lora")

    def attach(self, network: Any) -> None:
        """Freeze the network, and adapt those of its layers that were not frozen already."""
        import peft

        config = peft.LoraConfig(
            r=self.rank, lora_alpha=self.alpha, lora_dropout=self.dropout, target_modules=list(_trained_layers(network))
        )
        peft.inject_adapter_in_model(config, network)

    def merged(self, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """The weights of a plain network that computes the same: W + (alpha / rank) B A."""
        plain = {}
        for name, tensor in weights.items():
            layer, adapted, kind = name.partition(_BASE)
            if adapted and kind == "weight":
                down, up = (weights[f"{layer}.lora_{side}.default.weight"] for side in "AB")
                tensor = tensor.addmm(up, down, alpha=self.alpha / self.rank)
            if ".lora_" not in name:
                plain[name.replace(_BASE, ".")] = tensor
        return plain


def _trained_layers(network: Any) -> Iterator[str]:
    for name, layer in network.named_modules():
        if isinstance(layer, nn.Linear) and layer.weight.requires_grad and layer is not network.get_output_embeddings():
            yield name

"""Low-rank adapters (Hu et al. 2022) on a backbone, through `peft`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from torch import Tensor, nn

from summkit.config import Configurable, Count, Fraction, Positive


@dataclass(kw_only=True)
class Lora(Configurable):
    """Adapters on each linear layer but the output's. They train at `rate_scale` times the backbone's rate."""

    rank: Count = 16
    alpha: Positive = 32
    dropout: Fraction = 0.0
    rate_scale: Positive = 10

    def attach(self, network: Any) -> None:
        """Freeze the network, and adapt those of its layers that were not frozen already."""
        import peft

        output = network.get_output_embeddings()
        linear = ((name, layer) for name, layer in network.named_modules() if isinstance(layer, nn.Linear))
        trained = [name for name, layer in linear if layer.weight.requires_grad and layer is not output]
        config = peft.LoraConfig(r=self.rank, lora_alpha=self.alpha, lora_dropout=self.dropout, target_modules=trained)
        peft.inject_adapter_in_model(config, network)

    def merged(self, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
        """Return the weights of a plain network that computes the same: W + (alpha / rank) B A."""
        plain = {}
        for name, tensor in weights.items():
            layer, adapted, kind = name.partition(".base_layer.")
            if adapted and kind == "weight":
                down, up = (weights[f"{layer}.lora_{side}.default.weight"] for side in "AB")
                tensor = tensor.addmm(up, down, alpha=self.alpha / self.rank)
            if ".lora_" not in name:
                plain[name.replace(".base_layer.", ".")] = tensor
        return plain

"""A transformers encoder-decoder, opened where the fusions go in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.abstractive.attention import shared_keys_attention
from summkit.abstractive.pretrained import check_family
from summkit.data.featurizer import Features
from summkit.runtime.devices.collating import collated, padded
from summkit.runtime.fetching import restore_config

# Enough for a CPU's matrix products to reach their speed. More only overflow its cache.
_TOKENS_AT_ONCE = 1024


@dataclass(frozen=True)
class SpecialTokens:
    start: int
    end: int
    padding: int
    forced_first: int | None = None
    forced_last: int | None = None
    """What takes the place of the last token that the limit allows."""


class Backbone(nn.Module):
    """Built from `fetch_description`'s result. Unless `network` is given, its weights are still to be loaded."""

    def __init__(self, description: Mapping[str, Any], network: Any = None) -> None:
        super().__init__()
        self.tokens = SpecialTokens(**description["tokens"])
        self.network = _empty_network(description["config"]) if network is None else network
        self.network.set_attn_implementation(shared_keys_attention())
        config = self.network.config
        self.hidden_size: int = config.d_model
        self.positions: int | None = getattr(config, "max_position_embeddings", None)
        """How many tokens it can read or write. T5's relative positions have no limit."""
        self.starts_with_cls = config.model_type == "bart"
        self.output_scale = self.hidden_size**-0.5 if getattr(config, "scale_decoder_outputs", False) else 1.0

    def pad(self, rows: Sequence[Features], name: str) -> tuple[Tensor, Tensor]:
        """The ids in that feature, and where they are real: both (rows, longest)."""
        return collated(_padded_ids, rows, self.network.device, name, self.tokens.padding)

    def encode(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """The states, and h_CLS: (batch, 1, hidden). Without a first token of that kind, it is their mean."""
        if self.training or not ids.is_cpu:
            states = self._encoded(ids, mask)
        else:
            rows = max(_TOKENS_AT_ONCE // ids.shape[1], 1)
            states = torch.cat(list(map(self._encoded_without_padding, ids.split(rows), mask.split(rows))))
        if self.starts_with_cls:
            return states, states[:, :1]
        return states, (states * mask[..., None]).sum(1, keepdim=True) / mask.sum(1)[:, None, None]

    def _encoded(self, ids: Tensor, mask: Tensor) -> Tensor:
        if self.training:  # Of a plain mask, transformers asks whether it hides anything, and waits for the answer.
            mask = mask[:, None, None]
        return self.network.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state

    def _encoded_without_padding(self, ids: Tensor, mask: Tensor) -> Tensor:
        longest = int(mask.sum(1).max())
        return functional.pad(self._encoded(ids[:, :longest], mask[:, :longest]), (0, 0, 0, ids.shape[1] - longest))

    def decode(self, ids: Tensor, memory: Tensor, mask: Tensor, cache: Any = None) -> Tensor:
        """The last layer's states for `ids`, which follow those that `cache` has seen.

        With a cache, `ids` may have several rows of one token for each row of `memory`.
        """
        causal = None
        if self.training and cache is None:  # As for the encoder's.
            causal = mask.new_ones(1, 1, ids.shape[1], ids.shape[1]).tril_().expand(len(ids), -1, -1, -1)
        return self.network.get_decoder()(
            input_ids=ids,
            attention_mask=causal,
            encoder_hidden_states=memory,
            encoder_attention_mask=mask[:, None, None],
            cache=cache,
            use_cache=cache is not None,
        ).last_hidden_state

    def logits(self, states: Tensor) -> Tensor:
        logits = self.network.get_output_embeddings()(states * self.output_scale)
        bias = getattr(self.network, "final_logits_bias", None)
        return logits if bias is None else logits + bias[0]


def _padded_ids(rows: Sequence[Features], name: str, padding: int) -> tuple[Tensor, Tensor]:
    return padded([row[name] for row in rows], padding)


def _empty_network(stored: Mapping[str, Any]) -> Any:
    import transformers
    from transformers.initialization import no_init_weights

    check_family(stored.get("model_type"), "The backbone")
    config = restore_config(stored)
    with no_init_weights():
        network: Any = transformers.AutoModelForSeq2SeqLM.from_config(config, attn_implementation="sdpa")
    network.tie_weights()
    if not getattr(config, "scale_decoder_outputs", True):
        # T5 1.1 and Flan have a head of their own, which transformers finds out only from the weights.
        network.lm_head.weight = nn.Parameter(network.lm_head.weight.detach().clone())
    return network

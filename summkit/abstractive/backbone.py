"""A transformers encoder-decoder whose encoder, decoder and output layer run apart, so that fusions fit between."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.abstractive.pretrained import fetch_network
from summkit.data.featurizer import Features
from summkit.runtime.devices.collating import collated, padded
from summkit.runtime.fetching import restore_config

# Enough for a CPU's matrix products to reach their speed. More only overflow its cache.
TOKENS_AT_ONCE = 1024


class SpecialTokens(NamedTuple):
    start: int
    end: int
    padding: int
    forced_first: int | None = None
    forced_last: int | None = None


class Backbone(nn.Module):
    """Built from `fetch_description`'s result. Unless `network` is given, its weights are still to be loaded."""

    def __init__(self, description: Mapping[str, Any], network: Any = None) -> None:
        super().__init__()
        self.tokens = SpecialTokens(**description["tokens"])
        self.network = _empty_network(description["config"]) if network is None else network
        self.network.set_attn_implementation(_shared_keys_attention())
        config = self.network.config
        self.hidden_size: int = config.d_model
        self.output_scale = self.hidden_size**-0.5 if getattr(config, "scale_decoder_outputs", False) else 1.0

    def fetch_weights(self, name: str) -> dict[str, Tensor]:
        return fetch_network(name).state_dict()

    def pad(self, rows: Sequence[Features], name: str) -> tuple[Tensor, Tensor]:
        """Return the ids in that feature, and the mask of the real ones: both (rows, longest)."""
        return collated(padded_ids, rows, self.network.device, name, self.tokens.padding)

    def encode(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        """Return the states, and h_CLS: (batch, 1, hidden). Only BART has such a token, so others give the mean."""
        if self.training:  # Of a plain mask, transformers asks whether it hides anything, and waits for the answer.
            states = self._encode(ids, mask[:, None, None])
        elif ids.is_cpu:
            rows = max(TOKENS_AT_ONCE // ids.shape[1], 1)
            states = torch.cat(list(map(self._encode_without_padding, ids.split(rows), mask.split(rows))))
        else:
            states = self._encode(ids, mask)
        if self.network.config.model_type == "bart":
            return states, states[:, :1]
        return states, (states * mask[..., None]).sum(1, keepdim=True) / mask.sum(1)[:, None, None]

    def _encode(self, ids: Tensor, mask: Tensor) -> Tensor:
        return self.network.get_encoder()(input_ids=ids, attention_mask=mask).last_hidden_state

    def _encode_without_padding(self, ids: Tensor, mask: Tensor) -> Tensor:
        longest = int(mask.sum(1).max())
        return functional.pad(self._encode(ids[:, :longest], mask[:, :longest]), (0, 0, 0, ids.shape[1] - longest))

    def decode(self, ids: Tensor, memory: Tensor, mask: Tensor, cache: Any = None) -> Tensor:
        """Return the last layer's states. With a cache, `ids` has one new token for each beam of each document."""
        causal = None
        if self.training and cache is None:  # As for the encoder's mask.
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


def padded_ids(rows: Sequence[Features], name: str, padding: int) -> tuple[Tensor, Tensor]:
    return padded([row[name] for row in rows], padding)


def _empty_network(stored: Mapping[str, Any]) -> Any:
    import transformers
    from transformers.initialization import no_init_weights

    config = restore_config(stored)
    with no_init_weights():
        network: Any = transformers.AutoModelForSeq2SeqLM.from_config(config, attn_implementation="sdpa")
    network.tie_weights()
    if not getattr(config, "scale_decoder_outputs", True):
        # T5 1.1 and Flan have a head of their own, which transformers finds out only from the weights.
        network.lm_head.weight = nn.Parameter(network.lm_head.weight.detach().clone())
    return network


@cache
def _shared_keys_attention(name: str = "summkit_shared_keys") -> str:
    """Register an attention in which a document's beams share one copy of its keys and values. Return its name."""
    from transformers import AttentionInterface, AttentionMaskInterface

    sdpa = AttentionInterface()["sdpa"]

    def attend(module: Any, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **options: Any) -> Any:
        sequences, heads, positions, _ = query.shape
        causal = positions > 1 and module.is_causal
        if sequences > len(key):
            # Each beam has one new token, so the beams can stand in for the positions of a single sequence.
            query = query.reshape(len(key), sequences // len(key), heads, -1).transpose(1, 2)
        if query.is_cpu and query.dtype == torch.bfloat16 and not (module.training or causal):
            output = unfused_attention(query * options["scaling"], key, value, mask, options.get("position_bias"))
        else:
            output, _ = sdpa(module, query, key, value, mask, **options | {"is_causal": causal})
        return output.reshape(sequences, positions, heads, -1), None

    AttentionInterface.register(name, attend)
    AttentionMaskInterface.register(name, AttentionMaskInterface()["sdpa"])
    return name


def unfused_attention(query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, bias: Tensor | None) -> Tensor:
    """Compute SDPA by plain products, which on a CPU use the bf16 instructions that its fused kernel leaves idle."""
    scores = query @ key.mT
    if bias is not None:
        scores += bias
    if mask is not None:
        scores += torch.where(mask, 0, -torch.inf).to(scores.dtype)
    return (scores.softmax(-1) @ value).transpose(1, 2)

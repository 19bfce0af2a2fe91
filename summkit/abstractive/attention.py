"""Attention in which a document's beams share one copy of its keys and values."""

from functools import cache
from typing import Any

import torch
from torch import Tensor

_NAME = "summkit_shared_keys"


@cache
def shared_keys_attention() -> str:
    """Register it with transformers, and return its name."""
    from transformers import AttentionInterface, AttentionMaskInterface

    sdpa = AttentionInterface()["sdpa"]

    def attend(module: Any, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **options: Any) -> Any:
        sequences, heads, positions, _ = query.shape
        causal = positions > 1 and module.is_causal
        if sequences > len(key):
            # Each beam has one new token, so the beams can stand in for the positions of a single sequence.
            query = query.reshape(len(key), sequences // len(key), heads, -1).transpose(1, 2)
        if query.is_cpu and query.dtype == torch.bfloat16 and not (module.training or causal):
            output = by_products(query, key, value, mask, options["scaling"], options.get("position_bias"))
        else:
            output, _ = sdpa(module, query, key, value, mask, **options | {"is_causal": causal})
        return output.reshape(sequences, positions, heads, -1), None

    AttentionInterface.register(_NAME, attend)
    AttentionMaskInterface.register(_NAME, AttentionMaskInterface()["sdpa"])
    return _NAME


def by_products(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, scaling: float, bias: Tensor | None
) -> Tensor:
    """SDPA as plain products, which on a CPU use the bf16 instructions that its fused kernel leaves idle."""
    scores = (query * scaling) @ key.mT
    if bias is not None:
        scores += bias
    if mask is not None:
        scores += torch.where(mask, 0, -torch.inf).to(scores.dtype)
    return (scores.softmax(-1) @ value).transpose(1, 2)

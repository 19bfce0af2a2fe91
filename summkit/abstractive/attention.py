"""Attention in which a document's beams share one copy of its keys and values."""

from functools import cache
from typing import Any

from torch import Tensor

_NAME = "summkit_shared_keys"


@cache
def shared_keys_attention() -> str:
    """Register it with transformers, and return its name. Anything but beams goes to SDPA as it is."""
    from transformers import AttentionInterface, AttentionMaskInterface

    sdpa = AttentionInterface()["sdpa"]

    def attend(module: Any, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **options: Any) -> Any:
        documents, beams = len(key), len(query) // len(key)
        if beams == 1:
            return sdpa(module, query, key, value, mask, **options)
        # Each beam has one new token, so the beams can stand in for the positions of a single sequence.
        queries = query.reshape(documents, beams, query.shape[1], -1).transpose(1, 2)
        output, _ = sdpa(module, queries, key, value, mask, **options | {"is_causal": False})
        return output.view(len(query), 1, *output.shape[2:]), None

    AttentionInterface.register(_NAME, attend)
    AttentionMaskInterface.register(_NAME, AttentionMaskInterface()["sdpa"])
    return _NAME

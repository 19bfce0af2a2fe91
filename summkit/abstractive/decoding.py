"""Running the decoder and its fusion a token at a time."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor

from summkit.abstractive.backbone import Backbone
from summkit.fusion import Fusion, Topics


@dataclass(frozen=True)
class Memory:
    """All that the decoder reads of some documents."""

    states: Tensor
    """(batch, tokens, hidden), after the encoder's fusion."""
    mask: Tensor
    context: Tensor
    """h_CLS, before the fusion: (batch, 1, hidden)."""
    topics: Topics | None

    def select(self, rows: Tensor) -> "Memory":
        topics = self.topics and replace(self.topics, mixture=self.topics.mixture[rows])
        return Memory(self.states[rows], self.mask[rows], self.context[rows], topics)

    def decoder_contexts(self, states: Tensor) -> Tensor:
        """h_CLS and s_CLS, given decoder states that begin at the start token."""
        return torch.cat([self.context, states[:, :1]], dim=1)


def fused(fusion: Fusion | None, states: Tensor, topics: Topics | None, contexts: Tensor) -> Tensor:
    return states if fusion is None or topics is None else fusion(states, topics, contexts)


class CachedDecoder:
    """Continues some sequences, one for each document at first. What it has read of a document is kept once."""

    def __init__(self, backbone: Backbone, fusion: Fusion | None, memory: Memory) -> None:
        from transformers import DynamicCache, EncoderDecoderCache

        self.backbone = backbone
        self.fusion = fusion
        self.memory = memory
        self.cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        self.contexts: Tensor | None = None

    def advance(self, tokens: Tensor) -> Tensor:
        """Append a token to each sequence: (documents, beams). Returns the logits of the next ones."""
        states = self.backbone.decode(tokens.reshape(-1, 1), self.memory.states, self.memory.mask, self.cache)
        if self.contexts is None:  # Only this first step's state is s_CLS: later ones are the newest token's.
            self.contexts = self.memory.decoder_contexts(states)
        # A fusion treats each position alone, so it too can take a document's beams as positions.
        states = states.view(*tokens.shape, -1)
        return self.backbone.logits(fused(self.fusion, states, self.memory.topics, self.contexts))

    def select(self, sequences: Tensor, documents: Tensor | None) -> None:
        """Go on with these sequences, which belong to `documents`: None if that is all of them."""
        self.cache.self_attention_cache.reorder_cache(sequences)
        if documents is not None and self.contexts is not None:
            self.cache.cross_attention_cache.reorder_cache(documents)
            self.memory, self.contexts = self.memory.select(documents), self.contexts[documents]

"""Batched beam search over a cached decoder. It gives the sequences that transformers' `generate` does."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from summkit.abstractive.backbone import Backbone, SpecialTokens
from summkit.config import Configurable, Count
from summkit.fusion import Fusion, Topics

Hypothesis = tuple[float, list[int]]
BANNED = "banned_ids"
"""The feature of a row that lists the tokens which must not be written."""


class EncoderOutput(NamedTuple):
    """All that the decoder reads of some documents."""

    states: Tensor  # (batch, tokens, hidden), after the encoder's fusion.
    mask: Tensor
    context: Tensor  # h_CLS, before the fusion: (batch, 1, hidden).
    topics: Topics | None = None

    def select(self, rows: Tensor) -> "EncoderOutput":
        topics = self.topics and replace(self.topics, mixture=self.topics.mixture[rows])
        return EncoderOutput(self.states[rows], self.mask[rows], self.context[rows], topics)

    def decoder_contexts(self, states: Tensor) -> Tensor:
        """Return h_CLS and s_CLS, given decoder states that begin at the start token."""
        return torch.cat([self.context, states[:, :1]], dim=1)


class CachedDecoder:
    """Runs the decoder and its fusion a token at a time. A document's keys and values are kept once for all beams."""

    def __init__(self, backbone: Backbone, fusion: Fusion | None, memory: EncoderOutput) -> None:
        from transformers import DynamicCache, EncoderDecoderCache

        self.backbone, self.fusion, self.memory = backbone, fusion, memory
        self.cache = EncoderDecoderCache(DynamicCache(), DynamicCache())
        self.contexts: Tensor | None = None

    def advance(self, tokens: Tensor) -> Tensor:
        """Append `tokens`, which are (documents, beams), and return the logits of the next ones."""
        states = self.backbone.decode(tokens.reshape(-1, 1), self.memory.states, self.memory.mask, self.cache)
        if self.contexts is None:  # Only this first step's state is s_CLS: later ones are the newest token's.
            self.contexts = self.memory.decoder_contexts(states)
        # A fusion treats each position alone, so it too can take a document's beams as positions.
        states = states.view(*tokens.shape, -1)
        return self.backbone.logits(self.fusion(states, self.memory.topics, self.contexts) if self.fusion else states)

    def select(self, sequences: Tensor, documents: Tensor | None) -> None:
        """Go on with these sequences, which belong to `documents`: None if that is all of them."""
        self.cache.self_attention_cache.reorder_cache(sequences)
        if documents is not None and self.contexts is not None:
            self.cache.cross_attention_cache.reorder_cache(documents)
            self.memory, self.contexts = self.memory.select(documents), self.contexts[documents]


@dataclass(kw_only=True)
class BeamSearch(Configurable):
    """Token limits count the end token. A finished sequence scores its log-probability / length^`length_penalty`.

    A document is done once `beams` sequences have finished: at once with `early_stopping`, and otherwise when
    no running one beats the worst of them. `batch_tokens` bounds the key-value cache.
    """

    beams: Count = 4
    min_tokens: Annotated[int, Field(ge=0)] = 0
    max_tokens: Annotated[int, Field(ge=4)] = 128
    length_penalty: float = 1.0
    no_repeat_ngram: Annotated[int, Field(ge=0)] = 3
    early_stopping: bool = True
    batch_tokens: Count = 32_768

    def __post_init__(self) -> None:
        self.early_stopping |= self.beams == 1  # One beam is greedy decoding.

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if options["max_tokens"] != "auto" and options["min_tokens"] >= options["max_tokens"]:
            yield "min_tokens must be below max_tokens."

    def __call__(
        self, decoder: CachedDecoder, min_tokens: Sequence[int], banned: Sequence[np.ndarray] | None = None
    ) -> list[list[Hypothesis]]:
        """Return each document's sequences, best first, without the start token. Each has its own `min_tokens`."""
        device, tokens = decoder.memory.mask.device, decoder.backbone.tokens
        running = list(range(len(min_tokens)))
        finished: list[list[Hypothesis]] = [[] for _ in running]
        sequences = torch.full((len(running), 1, 1), tokens.start, device=device)  # (documents, beams, length)
        scores = torch.zeros(len(running), 1, device=device)
        barred = [torch.from_numpy(ids).to(device) for ids in banned or ()]
        for length in range(1, self.max_tokens + 1):
            count, width = scores.shape
            log_probs = decoder.advance(sequences[..., -1]).log_softmax(-1, dtype=torch.float32)
            too_short = torch.tensor([length <= min_tokens[document] for document in running], device=device)
            for row, document in enumerate(running if barred else ()):
                log_probs[row, :, barred[document][barred[document] < log_probs.shape[-1]]] = -math.inf
            self._constrain(log_probs, sequences, too_short, tokens)

            # Twice the beams, so that enough are left to go on with if half of them end here.
            totals, places = (log_probs + scores[..., None]).flatten(1).topk(min(2 * self.beams, log_probs[0].numel()))
            parents, words = places // log_probs.shape[-1], places % log_probs.shape[-1]
            rows = torch.arange(count, device=device)[:, None]
            candidates = torch.cat([sequences[rows, parents], words[..., None]], dim=-1)
            ends = (words == tokens.end) | (length == self.max_tokens)
            penalty = length**self.length_penalty
            for row, rank in (ends & totals.isfinite())[:, : self.beams].nonzero().tolist():
                kept = finished[running[row]]
                kept.append((float(totals[row, rank] / penalty), candidates[row, rank, 1:].tolist()))
                kept[:] = sorted(kept, key=lambda hypothesis: -hypothesis[0])[: self.beams]

            scores, ranks = totals.masked_fill(ends, -math.inf).topk(min(self.beams, totals.shape[1]))
            bests = (scores[:, 0] / penalty).tolist()
            going = [row for row, best in enumerate(bests) if not self._done(finished[running[row]], best)]
            if not going:
                break
            origins = (rows * width + parents.gather(1, ranks))[going].flatten()
            decoder.select(origins, None if len(going) == count else rows[going, 0])
            sequences, scores, running = candidates[rows, ranks][going], scores[going], [running[row] for row in going]
        return finished

    def _constrain(self, log_probs: Tensor, sequences: Tensor, too_short: Tensor, tokens: SpecialTokens) -> None:
        length, size = sequences.shape[-1], self.no_repeat_ngram
        if size and length >= size:
            ngrams = sequences.unfold(-1, size, 1)
            repeats = (ngrams[..., :-1] == sequences[:, :, None, length - size + 1 :]).all(-1)
            log_probs.scatter_add_(-1, ngrams[..., -1], torch.where(repeats, -math.inf, 0.0))
        log_probs[..., tokens.end].masked_fill_(too_short[:, None], -math.inf)
        forced = {1: tokens.forced_first, self.max_tokens: tokens.forced_last}.get(length)
        if forced is not None:
            log_probs.fill_(-math.inf)[..., forced] = 0

    def _done(self, finished: list[Hypothesis], best_running: float) -> bool:
        if best_running == -math.inf:
            return True
        return len(finished) == self.beams and (self.early_stopping or best_running <= finished[-1][0])


@dataclass(kw_only=True)
class TrainedBeamSearch(BeamSearch):
    """The beam search of a model that is trained, whose `max_tokens` may be measured on the training summaries."""

    max_tokens: Annotated[int, Field(ge=4)] | Literal["auto"] = 128  # type: ignore[assignment]

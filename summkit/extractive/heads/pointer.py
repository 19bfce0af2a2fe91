"""The pointer network (Vinyals et al. 2015; Chen and Bansal 2018), with a stop action."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from summkit.config import Count
from summkit.extractive.encoded import Encoded
from summkit.extractive.extractor import STOP, Extractor, Policy
from summkit.extractive.heads.pointer_reader import AdditiveAttention, Memory, PointerReader
from summkit.summarizer.ranking import Ranking

Bonus = Callable[[Tensor], Tensor | float]
"""From the actions used before each step (batch, rollouts, steps, actions) to what is added to their scores."""
# Asking a GPU whether all have stopped makes the host wait, so it is asked only after this many steps.
_STEPS_UNSEEN = 16


@Extractor.register("pointer")
class Pointer(Policy):
    """Points at one unused sentence after another, until it points at a learned stop vector."""

    def __init__(self, input_size: int, *, hidden_size: Count = 256, **common: Any) -> None:
        super().__init__(input_size, **common)
        self.reader = PointerReader(input_size, hidden_size)
        self.attention = AdditiveAttention(input_size, hidden_size)

    def bonus(self, encoded: Encoded) -> Bonus:
        return lambda used: 0.0

    def log_probs(self, encoded: Encoded, extracts: Tensor) -> Tensor:
        mask, memory = encoded.mask, self.reader.remember(encoded.states, encoded.mask)
        picks = functional.one_hot(extracts % (mask.shape[1] + 1), mask.shape[1] + 1)
        used = (picks.cumsum(2) - picks) > 0
        allowed = self._allowed(memory, used, torch.arange(extracts.shape[2], device=mask.device))
        keys, queries = self.attention.key(memory.vectors), self.reader(memory, extracts)
        return self._point(keys, queries, allowed, self.bonus(encoded)(used))

    @torch.no_grad()
    def roll_out(self, encoded: Encoded, rollouts: int, sample: bool = True) -> Tensor:
        def choose(log_probs: Tensor) -> Tensor:
            # The largest of probability over exponential noise is an exact draw.
            noise = torch.empty_like(log_probs).exponential_().clamp(min=1e-20).log() if sample else 0
            return (log_probs - noise).argmax(-1)

        mask = encoded.mask
        steps, stopped = [], mask.new_zeros(len(mask), rollouts)
        every = 1 if mask.is_cpu else _STEPS_UNSEEN
        for actions, _ in self._decode(encoded, rollouts, choose):
            stopped |= actions == mask.shape[1]
            steps.append(actions.masked_fill(stopped, STOP))
            if len(steps) % every == 0 and stopped.all():
                return torch.stack(steps, dim=-1)
        return functional.pad(torch.stack(steps, dim=-1), (0, 1), value=STOP)

    @torch.no_grad()
    def rank(self, encoded: Encoded) -> list[Ranking]:
        steps = self._decode(encoded, 1, lambda log_probs: log_probs[..., :STOP].argmax(-1))
        log_probs = torch.cat([distribution for _, distribution in steps], dim=1).double().cpu().numpy()
        sizes = encoded.mask.sum(1).tolist()
        return [_ranking(rows[:size, :size], rows[:size, STOP]) for rows, size in zip(log_probs, sizes, strict=True)]

    def _decode(
        self, encoded: Encoded, rollouts: int, choose: Callable[[Tensor], Tensor]
    ) -> Iterator[tuple[Tensor, Tensor]]:
        """Yield each step's actions (batch, rollouts) and the distributions that they were chosen from."""
        mask, memory = encoded.mask, self.reader.remember(encoded.states, encoded.mask)
        keys, bonus = self.attention.key(memory.vectors), self.bonus(encoded)
        inputs, state = self.reader.start.expand(len(mask), rollouts, 1, -1), None
        used = mask.new_zeros(len(mask), rollouts, 1, mask.shape[1] + 1)
        for step in torch.arange(min(self.max_picks, mask.shape[1]), device=mask.device):
            queries, state = self.reader.advance(memory, inputs, state)
            log_probs = self._point(keys, queries, self._allowed(memory, used, step[None]), bonus(used))[:, :, 0]
            actions = choose(log_probs)
            yield actions, log_probs
            used.scatter_(-1, actions[..., None, None], True)
            inputs = memory.pick(actions[..., None])

    def _allowed(self, memory: Memory, used: Tensor, steps: Tensor) -> Tensor:
        """No sentence twice, no stop before the first pick, and nothing else after the last."""
        allowed = memory.present[:, None, None] & ~used & (steps < self.max_picks)[:, None]
        allowed[..., STOP] = steps > 0
        return allowed

    def _point(self, keys: Tensor, queries: Tensor, allowed: Tensor, bonus: Tensor | float) -> Tensor:
        scores = self.attention(keys, queries.flatten(1, 2), allowed.flatten(1, 2))
        return (scores.view(allowed.shape) + bonus).log_softmax(-1)


def _ranking(log_probs: np.ndarray, stop_log_probs: np.ndarray) -> Ranking:
    """Rank by a greedy pass (steps, sentences) that never stops, and take the policy's median length.

    Stopping where stop is the likeliest single action would end too soon on long documents, where the
    chance of going on is spread over many sentences.
    """
    picks = log_probs.argmax(1)
    going_on = np.cumprod(1 - np.exp(stop_log_probs))
    order = list(dict.fromkeys([*picks.tolist(), *np.argsort(-log_probs[-1], kind="stable").tolist()]))
    count = max(1, int((going_on > 0.5).sum()))
    return Ranking(order, np.exp(log_probs[:count].max(0)).tolist(), count)

"""The pointer network (Vinyals et al. 2015; Chen and Bansal 2018), with a stop action."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Count
from summkit.data.featurizer import Features, Featurizer
from summkit.extractive.encoded import Encoded
from summkit.extractive.extractor import STOP, Extractor, Policy
from summkit.extractive.methods.extract_search import ORDERS
from summkit.extractive.methods.grams import Grams
from summkit.extractive.stems import Stems, count_actions
from summkit.runtime.devices.collating import collated
from summkit.summarizer.ranking import Ranking

Bonus = Callable[[Tensor], Tensor | float]
"""Maps the actions used before each step (batch, rollouts, steps, actions) to what is added to their scores."""


class AdditiveAttention(nn.Module):
    """score = v · tanh(W key + U query)"""

    def __init__(self, key_size: int, hidden_size: int) -> None:
        super().__init__()
        self.key = nn.Linear(key_size, hidden_size, bias=False)
        self.query = nn.Linear(hidden_size, hidden_size, bias=False)
        self.v = nn.Linear(hidden_size, 1, bias=False)

    def forward(self, keys: Tensor, queries: Tensor, allowed: Tensor) -> Tensor:
        """Map projected keys (batch, keys, hidden) and queries (batch, queries, hidden) to (batch, queries, keys)."""
        scores = self.v((keys[:, None] + self.query(queries)[:, :, None]).tanh_())[..., 0]
        return scores.float().masked_fill(~allowed, -1e9)  # Finite, so that p log p is zero where p is.


@dataclass(frozen=True)
class PointerMemory:
    vectors: Tensor  # (batch, sentences + 1, input size): the sentences' states, then the stop vector.
    keys: Tensor  # The vectors as the glimpse sees them.
    present: Tensor  # (batch, sentences + 1): false at padding.

    def pick(self, actions: Tensor) -> Tensor:
        """Return the vectors of `actions` (batch, ...), with a new last dimension."""
        batch, size = self.present.shape
        rows = actions.flatten(1) % size + torch.arange(batch, device=actions.device)[:, None] * size
        return self.vectors.flatten(0, 1).index_select(0, rows.flatten()).view(*actions.shape, -1)


class PointerReader(nn.Module):
    """Feeds the last pick to an LSTM, and takes one glimpse at the document. The pointer and its critic have one."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.start = nn.Parameter(torch.empty(input_size).uniform_(-0.1, 0.1))
        self.stop = nn.Parameter(torch.empty(input_size).uniform_(-0.1, 0.1))
        self.lstm = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.attention = AdditiveAttention(input_size, hidden_size)

    def remember(self, states: Tensor, mask: Tensor) -> PointerMemory:
        vectors = torch.cat([states, self.stop.expand(len(states), 1, -1)], dim=1)
        return PointerMemory(vectors, self.attention.key(vectors), functional.pad(mask, (0, 1), value=True))

    def forward(self, memory: PointerMemory, extracts: Tensor) -> Tensor:
        """Return what it knows before each step of the given extracts: (batch, rollouts, steps, hidden)."""
        start = self.start.expand(*extracts.shape[:2], 1, -1)
        return self.advance(memory, torch.cat([start, memory.pick(extracts[..., :-1])], dim=2))[0]

    def advance(
        self, memory: PointerMemory, inputs: Tensor, state: tuple[Tensor, Tensor] | None = None
    ) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        """Feed `inputs` (batch, rollouts, steps, input size), continuing from the LSTM's `state`."""
        outputs, new_state = self.lstm(inputs.flatten(0, 1), state)
        queries = outputs.reshape(len(inputs), -1, outputs.shape[-1])
        weights = self.attention(memory.keys, queries, memory.present[:, None]).softmax(-1)
        return (queries + weights @ memory.keys).view(*inputs.shape[:3], -1), new_state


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
        every = 1 if mask.is_cpu else 16  # Asking a GPU whether all have stopped makes the host wait.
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

    def _allowed(self, memory: PointerMemory, used: Tensor, steps: Tensor) -> Tensor:
        """Allow no sentence twice, no stop before the first pick, and nothing else after the last."""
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


@Extractor.register("overlap_pointer")
class OverlapPointer(Pointer):
    """`pointer`, also weighing length and the n-grams shared with the picks so far (after MemSum, Gu et al. 2022)."""

    def __init__(self, input_size: int, **pointer: Any) -> None:
        super().__init__(input_size, **pointer)
        self.weigh = nn.Sequential(nn.Linear(len(ORDERS) + 3, 16), nn.Tanh(), nn.Linear(16, 1, bias=False))

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [Stems(max_sentences)]

    def bonus(self, encoded: Encoded) -> Bonus:
        shares, lengths = collated(_overlap_tables, encoded.rows, encoded.mask.device)
        is_stop = torch.zeros_like(lengths)
        is_stop[:, STOP] = 1

        def given(used: Tensor) -> Tensor:
            picked = used.flatten(1, 2).float()
            repeats = [(picked @ table).log1p() * 4 for table in shares]
            columns = [*repeats, picked @ lengths[..., None], lengths[:, None], is_stop[:, None]]
            features = torch.stack([column.float() for column in torch.broadcast_tensors(*columns)], dim=-1)
            return self.weigh(features).view(used.shape)

        return given


def _overlap_tables(rows: Sequence[Features]) -> tuple[Tensor, Tensor]:
    """Return the share of an action's n-grams that a pick has (orders, batch, pick, action), and actions' lengths."""
    batch, actions = len(rows), count_actions(rows)
    shares = np.zeros((len(ORDERS), batch, actions, actions), dtype=np.float32)
    lengths = np.zeros((batch, actions), dtype=np.float32)
    for number, source in enumerate(map(Stems.source, rows)):
        size = len(source.lengths)
        lengths[number, :size] = source.lengths / 50  # Scaled to about unit size.
        for table, order in zip(shares, ORDERS, strict=True):
            grams = Grams.of(source, order)
            table[number, :size, :size] = grams.shared() / grams.sizes.clip(1)
    return torch.from_numpy(shares), torch.from_numpy(lengths)


class Critic(nn.Module):
    """A network of the pointer's shape that predicts the return from each step on."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.reader = PointerReader(input_size, hidden_size)
        self.value = nn.Linear(hidden_size, 1)

    def forward(self, states: Tensor, mask: Tensor, extracts: Tensor) -> Tensor:
        """(batch, rollouts, steps). A step's value depends on the picks before it, never on its own."""
        return self.value(self.reader(self.reader.remember(states, mask), extracts))[..., 0].float()

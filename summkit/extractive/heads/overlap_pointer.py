"""A pointer that sees what it has already said, after MemSum (Gu et al. 2022)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from summkit.data.featurizer import Features, Featurizer
from summkit.extractive.encoded import Encoded
from summkit.extractive.extractor import STOP, Extractor
from summkit.extractive.heads.pointer import Bonus, Pointer
from summkit.extractive.methods.extract_search import ORDERS
from summkit.extractive.methods.grams import Grams
from summkit.extractive.stems import Stems, count_actions
from summkit.runtime.devices.collating import collated

_HIDDEN = 16
_WORDS_A_UNIT = 50


@Extractor.register("overlap_pointer")
class OverlapPointer(Pointer):
    """`pointer`, whose scores also weigh a sentence's words and bigrams in common with the picks, and their length."""

    def __init__(self, input_size: int, **pointer: Any) -> None:
        super().__init__(input_size, **pointer)
        inputs = len(ORDERS) + 3
        self.weigh = nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 1, bias=False))

    def featurizers(self, max_sentences: int) -> list[Featurizer]:
        return [Stems(max_sentences)]

    def bonus(self, encoded: Encoded) -> Bonus:
        shares, lengths = collated(_tables, encoded.rows, encoded.mask.device)
        is_stop = torch.zeros_like(lengths)
        is_stop[:, STOP] = 1

        def given(used: Tensor) -> Tensor:
            picked = used.flatten(1, 2).float()
            repeats = [(picked @ table).log1p() * 4 for table in shares]
            columns = [*repeats, picked @ lengths[..., None], lengths[:, None], is_stop[:, None]]
            features = torch.stack([column.float() for column in torch.broadcast_tensors(*columns)], dim=-1)
            return self.weigh(features).view(used.shape)

        return given


def _tables(rows: Sequence[Features]) -> tuple[Tensor, Tensor]:
    """(orders, batch, pick, action): the share of an action's n-grams that a pick has. (batch, action): lengths."""
    batch, actions = len(rows), count_actions(rows)
    shares = np.zeros((len(ORDERS), batch, actions, actions), dtype=np.float32)
    lengths = np.zeros((batch, actions), dtype=np.float32)
    for number, source in enumerate(map(Stems.source, rows)):
        size = len(source.lengths)
        lengths[number, :size] = source.lengths / _WORDS_A_UNIT
        for table, order in zip(shares, ORDERS, strict=True):
            grams = Grams.of(source, order)
            table[number, :size, :size] = grams.shared() / grams.sizes.clip(1)
    return torch.from_numpy(shares), torch.from_numpy(lengths)

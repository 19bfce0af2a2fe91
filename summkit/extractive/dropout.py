"""Dropout that is quick on a CPU, where drawing the mask costs far more than applying it."""

import torch
from torch import Tensor, nn

_LEVELS = 1 << 16


class Dropout(nn.Dropout):
    """One 64-bit draw decides four values, so the rate is rounded down to a multiple of 1/65,536."""

    def forward(self, values: Tensor) -> Tensor:
        if not (self.training and values.is_cpu and 0 < self.p < 1):
            return super().forward(values)
        dropped = int(self.p * _LEVELS)
        draws = torch.empty(-(-values.numel() // 4), dtype=torch.int64).random_(-(1 << 63), None).view(torch.int16)
        kept = draws[: values.numel()].view(values.shape) >= dropped - _LEVELS // 2
        return values * kept.view(torch.uint8).to(values.dtype) * (_LEVELS / (_LEVELS - dropped))

"""Normalizing flows: invertible maps whose Jacobians have cheap determinants."""

import math
from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn
from torch.nn import functional

from summkit.config import Component, Count

# softplus(x + _SHIFT) is 1 at x = 0, which lets the constrained flows start near the identity.
_SHIFT = math.log(math.e - 1)


class Flow(Component, nn.Module, ABC):
    """Maps vectors invertibly, as one step of a flow. Its constructor takes their size and the step's number, from 0.

    Examples:
        >>> [each.shape for each in Planar(4, step=0)(torch.ones(2, 4))]
        [torch.Size([2, 4]), torch.Size([2])]
    """

    kind = "flow"
    default_implementation = "planar"

    @abstractmethod
    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        """Return the image of `z` (batch, size), and log |det| of the Jacobian at each row: (batch,)."""


@Flow.register("planar")
class Planar(Flow):
    """z + u tanh(w·z + b) (Rezende and Mohamed 2015)."""

    def __init__(self, size: int, step: int) -> None:
        super().__init__()
        self.w = nn.Parameter(torch.randn(size) / math.sqrt(size))
        self.u = nn.Parameter(torch.randn(size) * 0.01)
        self.b = nn.Parameter(torch.zeros(()))

    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        # It is invertible only while w·u > -1, so u is moved along w until it is.
        slope = functional.softplus(self.w @ self.u + _SHIFT) - 1
        u = self.u + (slope - self.w @ self.u) * self.w / self.w.square().sum()
        activation = (z @ self.w + self.b).tanh()
        return z + activation[:, None] * u, (slope * (1 - activation**2)).log1p()


@Flow.register("radial")
class Radial(Flow):
    """z + β (z - c) / (α + |z - c|), which pulls toward a centre or pushes away (Rezende and Mohamed 2015)."""

    def __init__(self, size: int, step: int) -> None:
        super().__init__()
        self.centre = nn.Parameter(torch.randn(size) / math.sqrt(size))
        self.width = nn.Parameter(torch.zeros(()))
        self.strength = nn.Parameter(torch.zeros(()))

    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        alpha = functional.softplus(self.width + _SHIFT)
        beta = functional.softplus(self.strength + _SHIFT) - alpha  # Above -α, which makes it invertible.
        offset = z - self.centre
        distance = alpha + offset.norm(dim=1)
        across, along = beta / distance, alpha * beta / distance**2
        return z + across[:, None] * offset, (z.shape[1] - 1) * across.log1p() + along.log1p()


@Flow.register("autoregressive")
class Autoregressive(Flow):
    """Scales and shifts each coordinate by a masked network of those before it (Kingma et al. 2016)."""

    inward: Tensor
    outward: Tensor

    def __init__(self, size: int, step: int, *, hidden_size: Count = 128) -> None:
        super().__init__()
        self.hidden = nn.Linear(size, hidden_size)
        self.output = nn.Linear(hidden_size, 2 * size)
        nn.init.zeros_(self.output.weight)
        nn.init.zeros_(self.output.bias)
        # The order turns round at every step, so that each coordinate can depend on every other.
        ranks = torch.arange(size).flip(0) if step % 2 else torch.arange(size)
        last_seen = torch.arange(hidden_size) * (size - 1) // hidden_size
        self.register_buffer("inward", (ranks <= last_seen[:, None]).float(), persistent=False)
        self.register_buffer("outward", (last_seen < ranks[:, None]).float().repeat(2, 1), persistent=False)

    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        hidden = functional.linear(z, self.hidden.weight * self.inward, self.hidden.bias).tanh()
        shift, scale = functional.linear(hidden, self.output.weight * self.outward, self.output.bias).chunk(2, dim=1)
        log_scale = scale.tanh()
        return z * log_scale.exp() + shift, log_scale.sum(1)

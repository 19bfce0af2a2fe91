"""Optimizers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor

from summkit.config import Component, NonNegative, Positive

Decay = Annotated[float, Field(ge=0, lt=1)]


class Optimizer(Component, ABC):
    """Holds the settings of a torch optimizer.

    Examples:
        >>> @Optimizer.register("adagrad")
        ... class Adagrad(Optimizer):
        ...     def create(self, parameters):
        ...         return torch.optim.Adagrad(parameters, lr=0.01)
    """

    kind = "optimizer"
    default_implementation = "adam"

    @abstractmethod
    def create(self, parameters: Sequence[Tensor]) -> torch.optim.Optimizer:
        """Return a torch optimizer of `parameters`."""


@Optimizer.register("adam")
@dataclass(kw_only=True)
class Adam(Optimizer):
    """Adam, with decoupled weight decay (AdamW) if that is above zero."""

    lr: Positive = 1e-3
    betas: tuple[Decay, Decay] = (0.9, 0.999)
    weight_decay: NonNegative = 0.0

    def create(self, parameters: Sequence[Tensor]) -> torch.optim.Optimizer:
        return torch.optim.AdamW(parameters, self.lr, self.betas, weight_decay=self.weight_decay, fused=True)


@Optimizer.register("adadelta")
@dataclass(kw_only=True)
class Adadelta(Optimizer):
    """Adadelta."""

    lr: Positive = 1.0
    rho: Decay = 0.9

    def create(self, parameters: Sequence[Tensor]) -> torch.optim.Optimizer:
        return torch.optim.Adadelta(parameters, self.lr, self.rho)


@Optimizer.register("sgd")
@dataclass(kw_only=True)
class Sgd(Optimizer):
    """Stochastic gradient descent."""

    lr: Positive = 0.1
    momentum: Decay = 0.0

    def create(self, parameters: Sequence[Tensor]) -> torch.optim.Optimizer:
        return torch.optim.SGD(parameters, self.lr, self.momentum)

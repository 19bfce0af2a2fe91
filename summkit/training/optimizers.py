"""Optimizers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor

from summkit.config import Component, NonNegative, Positive

Decay = Annotated[float, Field(ge=0, lt=1)]


class Optimizer(Component, ABC):
    """The settings of a torch optimizer."""

    kind = "optimizer"
    default_implementation = "adam"

    @abstractmethod
    def create(self, parameters: Sequence[Tensor]) -> torch.optim.Optimizer: ...


@Optimizer.register("adam")
class Adam(Optimizer):
    """Adam, with decoupled weight decay (AdamW) if that is above zero."""

    def __init__(
        self, *, lr: Positive = 1e-3, betas: tuple[Decay, Decay] = (0.9, 0.999), weight_decay: NonNegative = 0.0
    ) -> None:
        self.lr = lr
        self.betas = betas
        self.weight_decay = weight_decay

    def create(self, parameters: Sequence[Tensor]) -> torch.optim.Optimizer:
        return torch.optim.AdamW(parameters, self.lr, self.betas, weight_decay=self.weight_decay, fused=True)


@Optimizer.register("adadelta")
class Adadelta(Optimizer):
    """Adadelta."""

    def __init__(self, *, lr: Positive = 1.0, rho: Decay = 0.9) -> None:
        self.lr = lr
        self.rho = rho

    def create(self, parameters: Sequence[Tensor]) -> torch.optim.Optimizer:
        return torch.optim.Adadelta(parameters, self.lr, self.rho)


@Optimizer.register("sgd")
class Sgd(Optimizer):
    """Stochastic gradient descent."""

    def __init__(self, *, lr: Positive = 0.1, momentum: Decay = 0.0) -> None:
        self.lr = lr
        self.momentum = momentum

    def create(self, parameters: Sequence[Tensor]) -> torch.optim.Optimizer:
        return torch.optim.SGD(parameters, self.lr, self.momentum)

"""How fast this machine multiplies matrices, and how many such operations some work has."""

import math
import time
from collections.abc import Callable
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode

from summkit.runtime.devices.hardware import Hardware

Shape = torch.Size


def matrix_limits(device_name: str) -> tuple[str, dict[str, float]]:
    """The hardware's name, and its best operations a second on large square matrices at each precision."""
    hardware = Hardware.choose(device_name, "fp32")
    size, limits = 2048 if hardware.device.type == "cpu" else 8192, {}
    for name, dtype in (("fp32", torch.float32), ("bf16", torch.bfloat16)):
        matrix, times = torch.randn(size, size, dtype=dtype, device=hardware.device), []
        while len(times) < 20 and sum(times) < 2:
            started = time.perf_counter()
            float((matrix @ matrix)[0, 0])
            times.append(time.perf_counter() - started)
        limits[name] = 2 * size**3 / min(times)
    return str(hardware).removesuffix(", fp32"), limits


class Operations(TorchDispatchMode):
    """Counts those of matrix products on a CPU. torch's own counter misses LSTMs and attention there."""

    count = 0

    def __torch_dispatch__(self, function: Any, types: Any, arguments: Any = (), options: Any = None) -> Any:
        if formula := _OPERATIONS.get(function.name()):
            self.count += formula(*(getattr(argument, "shape", None) for argument in arguments))
        elif function.name() in _COMPOUND:
            with self:
                return function.decompose(*arguments, **options or {})
        return function(*arguments, **options or {})


def _product(left: Shape, right: Shape, *_: Any) -> int:
    return 2 * math.prod(left) * right[-1]


def _lstm(inputs: Shape, from_input: Shape, from_state: Shape, *_: Any) -> int:
    return 2 * math.prod(inputs[:-1]) * (math.prod(from_input) + math.prod(from_state))


# In inference mode, these arrive whole.
_COMPOUND = {"aten::linear", "aten::matmul", "aten::scaled_dot_product_attention"}
_OPERATIONS: dict[str, Callable[..., int]] = {
    "aten::mm": _product,
    "aten::bmm": _product,
    "aten::addmm": lambda _, *shapes: _product(*shapes),
    "mkldnn::_linear_pointwise": lambda inputs, weight, *_: 2 * math.prod(inputs) * weight[0],
    "aten::mkldnn_rnn_layer": _lstm,
    "aten::mkldnn_rnn_layer_backward": lambda *shapes: 2 * _lstm(*shapes),
    "aten::_scaled_dot_product_flash_attention_for_cpu": lambda query, key, *_: 4 * math.prod(query) * key[2],
}

"""Linear layers for summarizing on an x86 processor. They can be neither trained nor saved.

They call private kernels, since torch's public layers are slower and its only public int8 one is deprecated.
"""

import torch
from torch import Tensor, nn

from summkit.runtime import console
from summkit.runtime.devices.hardware import Hardware, has_onednn

# Without VNNI, the processor adds pairs of products in 16 bits, which only weights of 7 bits never overflow.
_LARGEST_WEIGHT = 63
_LARGEST_INPUT = 255
_SMALLEST_SCALE = 1e-30
_USUAL_TOKENS = 32


class PackedLinear(nn.Module):
    """Lays its weights out once. `nn.Linear` does so in every call, which on a few tokens is much of the work."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), _USUAL_TOKENS)
        self.bias = None if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        return torch.ops.mkldnn._linear_pointwise(inputs, self.weight, self.bias, "none", [], "")


class Int8Linear(nn.Module):
    """Multiplies in 8 bits. Each output and each token has its own scale, so no rounding depends on the batch."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach().float()
        self.scales = (weight.abs().amax(1) / _LARGEST_WEIGHT).clamp_(min=_SMALLEST_SCALE)
        rounded = (weight / self.scales[:, None]).round_()
        self.weight = torch.ops.onednn.qlinear_prepack(rounded.to(torch.int8), None)
        self.zero_points = torch.zeros(len(weight), dtype=torch.long)
        self.sums = rounded.sum(1) * self.scales
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach().float()

    def forward(self, inputs: Tensor) -> Tensor:
        """With x = step (levels - zero), W x = step (W levels - zero W 1)."""
        rows = inputs.reshape(-1, inputs.shape[-1])
        lowest, highest = rows.amin(1, keepdim=True).clamp_(max=0), rows.amax(1, keepdim=True).clamp_(min=0)
        step = ((highest - lowest) / _LARGEST_INPUT).clamp_(min=_SMALLEST_SCALE)
        zero = (-lowest / step).round_()
        levels = torch.addcdiv(zero + 0.5, rows, step).clamp_(0, _LARGEST_INPUT).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            levels, 1.0, 0, self.weight, self.scales, self.zero_points, None, 1.0, 0, torch.float32, "none", [], ""
        )
        outputs = torch.addcmul(self.bias, products.addcmul_(zero, self.sums, value=-1), step, out=products)
        return outputs.view(*inputs.shape[:-1], -1)


def replace_linear_layers(network: nn.Module, hardware: Hardware) -> None:
    """Replace each `nn.Linear` with a quicker layer, if the hardware has one and this torch has its kernels."""
    if hardware.bf16 or not has_onednn(hardware.device):
        return
    kind = Int8Linear if hardware.int8 else PackedLinear
    try:
        with torch.random.fork_rng(devices=[]):
            kind(nn.Linear(2, 2))(torch.ones(1, 2))
    except (AttributeError, RuntimeError):
        if hardware.int8:
            console.warn(f"torch {torch.__version__} lacks the int8 kernels that summkit knows, so fp32 is used.")
        return
    for parent in list(network.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, kind(child))

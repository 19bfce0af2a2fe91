"""Count how often a training step makes the host wait for the device, and how often it copies to it. Needs no GPU.

    python -m benchmarks.traffic

The steps run on torch's `meta` device, which has shapes and no values. So they take the code paths of a GPU, and
whatever would fetch a value from one shows. A wait inside one of CUDA's own kernels does not: the GPU tests find those.
"""

import tempfile
from collections import Counter
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from summkit.config.validation import resolve
from summkit.runtime.devices.hardware import Hardware
from summkit.testing import tiny_experiment, write_planted_corpus, write_tiny_backbone
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.reading import load_experiment
from summkit.training.setup import Setup
from summkit.training.stages import Step
from summkit.training.train import set_up
from summkit.training.update import Updater

_META = torch.device("meta")
_aten = torch.ops.aten
_layouts: dict[str, tuple[torch.Size, tuple[int, ...], torch.dtype]] = {}


class Traffic(TorchDispatchMode):
    """Counts `syncs` and `copies`. What is fetched from the device is made up."""

    def __init__(self) -> None:
        super().__init__()
        self.counts = Counter(syncs=0, copies=0)

    def __torch_dispatch__(self, operation: Any, types: Any, arguments: Any = (), options: Any = None) -> Any:
        options = options or {}
        tensors = [each for each in tree_leaves([arguments, options]) if isinstance(each, Tensor)]
        on_device = any(each.is_meta for each in tensors)
        if on_device and operation is _aten._local_scalar_dense.default:
            self.counts["syncs"] += 1
            return torch.zeros((), dtype=tensors[0].dtype).item()
        if on_device and operation is _aten._to_copy.default and options.get("device", _META) != _META:
            self.counts["syncs"] += 1
            return torch.full(tensors[0].shape, -1).to(options.get("dtype") or tensors[0].dtype)
        # The size of the result would depend on values, as with a mask for an index.
        if on_device and torch.Tag.dynamic_output_shape in operation.tags:
            indexes = tensors[1:] if operation is _aten.index.Tensor else None
            self.counts["syncs"] += indexes is None or any(each.dtype == torch.bool for each in indexes)
        result = _run(operation, arguments, options) if on_device else operation(*arguments, **options)
        if any(isinstance(each, Tensor) and each.is_meta for each in tree_leaves(result)):
            self.counts["copies"] += sum(each.is_cpu and each.dim() > 0 for each in tensors)
            blocking = operation is _aten._to_copy.default and not on_device and not options.get("non_blocking")
            self.counts["syncs"] += blocking
        return result


def _run(operation: Any, arguments: Any, options: Any) -> Any:
    """Run an operation on `meta`. Some work out their layout slowly, in Python, so that is remembered."""
    if "out" in options or not (torch.Tag.pointwise in operation.tags or operation is _aten.addmm.default):
        return operation(*arguments, **options)
    described = [(x.shape, x.stride(), x.dtype, x.is_meta) if isinstance(x, Tensor) else x for x in arguments]
    if (key := repr((operation, described, options))) not in _layouts:
        result = operation(*arguments, **options)
        _layouts[key] = result.shape, result.stride(), result.dtype
    if operation._schema.is_mutable:
        return arguments[0]
    shape, stride, dtype = _layouts[key]
    return torch.empty_strided(shape, stride, dtype=dtype, device=_META)


def step_traffic(setup: Setup, name: str) -> Counter[str]:
    """Count a stage's second step, since the first finds out what to collate ahead. The model loses its values."""
    stage = setup.stages[name]
    dataset = setup.corpus.dataset("train", stage.featurizers())
    setup.model.place(Hardware(_META))
    updater = Updater(stage.to(_META).train())
    for first in (0, 8):
        # The fused optimizer has a kernel for `meta`, but doesn't list it.
        with mock.patch("torch.optim.adam._device_dtype_check_for_fused"), Traffic() as traffic:
            updater.update(updater.collate([dataset[row] for row in range(first, first + 8)]), Step(Group(), 0.5), 1)
    return traffic.counts


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        data, shared = write_planted_corpus(folder / "data"), {"cache": str(folder / "cache")}
        specs = {
            name: load_experiment(name, data, shared | {"model.word2vec": None})
            for name in ("tae_tr_bigpatent", "recommended")
        }
        specs["a tiny abstractor"] = resolve(
            Experiment, tiny_experiment(data, write_tiny_backbone(folder / "b")), shared
        )
        for label, spec in specs.items():
            setup = set_up(spec)
            setup.prepare()
            for name in setup.stages:
                counts = step_traffic(setup, name)
                print(f"{label:<20}{name:<15}{counts['syncs']} sync(s), {counts['copies']} copy to the device")


if __name__ == "__main__":
    main()

"""Making a batch's tensors on the host ahead of its step, and copying them to the device all at once."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import numpy as np
import torch
from torch import Tensor

T = TypeVar("T")
Recipe = tuple[Callable[..., Any], tuple[Hashable, ...]]

_ALIGNMENT = 64


def padded_batches(sizes: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Group positions by size, so that a group's padded size is within `budget` unless it is one item."""
    group: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if group and (len(group) + 1) * sizes[index] > budget:
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def collated(make: Callable[..., T], rows: Sequence[Any], device: torch.device, *settings: Hashable) -> T:
    """Return `make(rows, *settings)`, with each tensor in it on the device. Arrays and numbers stay on the host.

    `make` must depend on nothing else, since from a stage's second step on it runs ahead in another thread.
    """
    if isinstance(rows, Unpacked):
        return collated(_of_unpacked, rows.packed, device, rows.unpack, make, *settings)
    if isinstance(rows, Batch) and rows.device == device:
        return rows.tensors((make, settings))
    return _Packed(make(rows, *settings), device).sent()


def column(rows: Sequence[Any], name: str) -> Tensor:
    """Join one feature of all the rows, end to end."""
    return torch.from_numpy(np.concatenate([row[name] for row in rows]))


def padded(sequences: Sequence[Any], filling: int) -> tuple[Tensor, Tensor]:
    """Pad sequences of integers. Returns them and the mask of their real places, both (sequences, longest)."""
    sizes = np.array(list(map(len, sequences)))
    real = np.arange(sizes.max()) < sizes[:, None]
    table = np.full(real.shape, filling)
    table[real] = np.concatenate(sequences)
    return torch.from_numpy(table), torch.from_numpy(real)


def real_places(rows: Sequence[Any], name: str) -> tuple[Tensor, Tensor]:
    """Return the mask of a padded feature's real places, (rows, longest), and their indexes in the flattened batch.

    Indexing by the mask itself would make the host wait to learn how many they are.
    """
    _, real = padded([row[name] for row in rows], 0)
    return real, real.flatten().nonzero()[:, 0]


class Batch(list[Any]):
    """Rows that at once collate what earlier batches were asked for. The batches of a stage share `recipes`."""

    def __init__(self, rows: Iterable[Any], device: torch.device, recipes: list[Recipe]) -> None:
        super().__init__(rows)
        self.device = device
        self._recipes = recipes
        self._ahead: _Packed | None = _Packed({each: each[0](self, *each[1]) for each in tuple(recipes)}, device)
        self._sent: dict[Recipe, Any] = {}

    def tensors(self, recipe: Recipe) -> Any:
        if self._ahead:
            self._sent, self._ahead = self._ahead.sent(), None
        if recipe not in self._sent:
            make, settings = recipe
            self._sent[recipe] = _Packed(make(self, *settings), self.device).sent()
            if recipe not in self._recipes:
                self._recipes.append(recipe)
        return self._sent[recipe]


class Unpacked(list[Any]):
    """The rows that `unpack` finds in each of a batch's. Unlike a plain list's, their tensors are still made ahead."""

    def __init__(self, packed: Sequence[Any], unpack: Callable[[Any], Iterable[Any]]) -> None:
        super().__init__(row for each in packed for row in unpack(each))
        self.packed = packed
        self.unpack = unpack


def _of_unpacked(rows: Sequence[Any], unpack: Callable[[Any], Any], make: Callable[..., T], *settings: Hashable) -> T:
    return make(Unpacked(rows, unpack), *settings)


class _Packed:
    """A value whose tensors lie in one buffer. It is pinned, so that the host need not wait for the copy."""

    def __init__(self, value: Any, device: torch.device) -> None:
        self.value = value
        self.device = device
        self.starts: dict[int, int] = {}
        tensors: list[Tensor] = []
        if device.type != "cpu":
            _with_tensors(value, tensors.append)
        size = 0
        for tensor in tensors:
            self.starts[id(tensor)] = size
            size += -(-tensor.nbytes // _ALIGNMENT) * _ALIGNMENT
        # A new thread starts on the first card, and would open a context there.
        with torch.cuda.device(device if device.type == "cuda" else -1):
            self.buffer = torch.empty(size, dtype=torch.uint8, pin_memory=device.type == "cuda")
        for tensor in tensors:
            self._view(self.buffer, tensor).copy_(tensor)

    def sent(self) -> Any:
        if not self.starts:
            return self.value
        buffer = self.buffer.to(self.device, non_blocking=True)
        return _with_tensors(self.value, lambda tensor: self._view(buffer, tensor))

    def _view(self, buffer: Tensor, tensor: Tensor) -> Tensor:
        start = self.starts[id(tensor)]
        return buffer[start : start + tensor.nbytes].view(tensor.dtype).view(tensor.shape)


def _with_tensors(value: Any, change: Callable[[Tensor], Any]) -> Any:
    if isinstance(value, Tensor):
        return change(value)
    if isinstance(value, dict):
        return {key: _with_tensors(item, change) for key, item in value.items()}
    if type(value) in (list, tuple):
        return type(value)(_with_tensors(item, change) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{each.name: _with_tensors(getattr(value, each.name), change) for each in fields(value)})
    return value

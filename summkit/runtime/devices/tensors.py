"""Tensors in safetensors files."""

import json
from collections.abc import Mapping
from pathlib import Path

import safetensors
import safetensors.torch
from torch import Tensor

from summkit.runtime.errors import SummkitError
from summkit.runtime.files import replacing


def save_tensors(path: Path, tensors: Mapping[str, Tensor], metadata: Mapping[str, str] | None = None) -> None:
    """Write the tensors. One with several names, such as a tied embedding, is stored once."""
    firsts: dict[object, str] = {}
    stored, aliases = {}, {}
    for name, tensor in tensors.items():
        first = firsts.setdefault((tensor.device, tensor.data_ptr(), tensor.shape, tensor.stride()), name)
        if first == name:
            stored[name] = tensor.detach().cpu().contiguous()
        else:
            aliases[name] = first
    about = dict(metadata or {}) | ({"aliases": json.dumps(aliases)} if aliases else {})
    with replacing(path) as scratch:
        scratch.touch()
        mode = scratch.stat().st_mode
        try:
            safetensors.torch.save_file(stored, scratch, about or None)  # `save` would hold two more copies in memory.
        except safetensors.SafetensorError as error:
            raise OSError(f"{path} could not be written: {error}") from error
        scratch.chmod(mode)  # safetensors makes a file private, whatever the umask says.


def load_tensors(path: Path) -> dict[str, Tensor]:
    try:
        with safetensors.safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
            aliases = json.loads((file.metadata() or {}).get("aliases", "{}"))
        return tensors | {name: tensors[first] for name, first in aliases.items()}
    except (OSError, KeyError, ValueError, safetensors.SafetensorError) as error:
        raise SummkitError(f"{path} is missing or damaged: {error}") from error

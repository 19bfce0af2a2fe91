"""Sending work to another process, together with the plugins that it needs."""

import importlib
import importlib.util
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle

from summkit.runtime import plugins


class RemoteCall:
    """A call that can be made on any machine with summkit, whether or not it has the plugins' files."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.modules = {name: _sources(name.partition(".")[0]) for name in sorted(plugins.loaded_modules)}
        self.files = dict(plugins.loaded_files)
        # Kept as bytes until the plugins are in place, because it may refer to their classes.
        self.call = cloudpickle.dumps((function, arguments))

    def open(self) -> Any:
        for name, sources in self.modules.items():
            top = name.partition(".")[0]
            if top not in sys.modules and not importlib.util.find_spec(top):
                _unpack(sources)
        plugins.load_plugins(self.modules)
        for origin, source in self.files.items():
            plugins.import_source(source, origin)
        function, arguments = cloudpickle.loads(self.call)
        return function(*arguments)


def open_parcel(config: dict[str, RemoteCall]) -> None:
    """The function that Ray Train and Ray Tune run."""
    config["parcel"].open()


@cache
def _sources(top: str) -> dict[str, bytes]:
    """The Python files of a top-level module or package, by their paths from the import root."""
    module = sys.modules[top]
    if not hasattr(module, "__path__"):
        return {f"{top}.py": Path(str(module.__file__)).read_bytes()}
    folders = [Path(folder) for folder in module.__path__]
    return {str(top / file.relative_to(root)): file.read_bytes() for root in folders for file in root.rglob("*.py")}


@cache
def _import_root() -> tempfile.TemporaryDirectory[str]:
    root = tempfile.TemporaryDirectory(prefix="summkit-plugins-")
    sys.path.append(root.name)
    return root


def _unpack(sources: dict[str, bytes]) -> None:
    for name, source in sources.items():
        path = Path(_import_root().name, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(source)
    importlib.invalidate_caches()

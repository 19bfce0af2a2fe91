"""Sending work to another process, together with the plugins that it needs."""

import atexit
import importlib.util
import shutil
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import cloudpickle

from summkit.runtime import plugins
from summkit.runtime.errors import called_from, caller


class RemoteCall:
    """A call that can be made on any machine with summkit, whether or not it has the plugins' files."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.modules = {name: _sources(name.partition(".")[0]) for name in sorted(plugins.loaded_modules)}
        self.files = dict(plugins.loaded_files)
        self.caller: Any = caller()
        # Kept as bytes until the plugins are in place, because it may refer to their classes.
        self.call = cloudpickle.dumps((function, arguments))

    def open(self) -> Any:
        """Load the plugins and make the call, whose messages name options as the sender's would."""
        for name, sources in self.modules.items():
            top = name.partition(".")[0]
            if top not in sys.modules and not importlib.util.find_spec(top):
                _unpack(sources)
        plugins.load_plugins(self.modules)
        for origin, source in self.files.items():
            plugins.import_source(source, origin)
        function, arguments = cloudpickle.loads(self.call)
        with called_from(self.caller):
            return function(*arguments)


@cache
def _sources(top: str) -> dict[str, bytes]:
    """Read the Python files of a top-level module or package, by their paths from the import root."""
    module = sys.modules[top]
    if not hasattr(module, "__path__"):
        return {f"{top}.py": Path(str(module.__file__)).read_bytes()}
    folders = [Path(folder) for folder in module.__path__]
    return {str(top / file.relative_to(root)): file.read_bytes() for root in folders for file in root.rglob("*.py")}


def _unpack(sources: dict[str, bytes]) -> None:
    root = tempfile.mkdtemp(prefix="summkit-plugins-")
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    for name, source in sources.items():
        Path(root, name).parent.mkdir(parents=True, exist_ok=True)
        Path(root, name).write_bytes(source)
    sys.path.append(root)

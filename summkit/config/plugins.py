"""Importing the user's own components."""

import hashlib
import importlib
import importlib.util
import sys
from collections.abc import Iterable
from importlib.metadata import entry_points
from pathlib import Path

from summkit.errors import SummkitError

ENTRY_POINT_GROUP = "summkit.plugins"


def load_plugins(plugins: Iterable[str | Path] = ()) -> None:
    """Import the installed plugins, then each named module or `.py` file. A repeat does nothing."""
    installed = [entry.module for entry in entry_points(group=ENTRY_POINT_GROUP)]
    for plugin in map(str, [*installed, *plugins]):
        try:
            if plugin.endswith(".py"):
                _import_file(Path(plugin).expanduser().resolve())
            else:
                importlib.import_module(plugin)
        except Exception as error:
            raise SummkitError(
                f"The plugin '{plugin}' can't be imported: {type(error).__name__}: {error}. "
                "A plugin is an installed module's name or the path of a .py file."
            ) from error


def _import_file(path: Path) -> None:
    # Named by content: a second copy of a plugin, wherever it lies, must not register its names twice.
    source = path.read_bytes()
    name = f"summkit_plugin_{hashlib.sha256(source).hexdigest()[:12]}"
    same_name = getattr(sys.modules.get(path.stem), "__file__", None)
    if name in sys.modules or (same_name and Path(same_name).read_bytes() == source):
        return
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(sys.modules[name])
    except BaseException:
        del sys.modules[name]
        raise

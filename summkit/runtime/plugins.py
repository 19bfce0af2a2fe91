"""Importing the user's own components."""

import hashlib
import importlib
import importlib.util
import re
import sys
import traceback
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.locks import Lock

ENTRY_POINT_GROUP = "summkit.plugins"
_FILE_PREFIX = "summkit_plugin_"  # Of the modules that plugin files run as.

# What this process has imported, and so what its workers need.
loaded_modules: set[str] = set()
loaded_files: dict[str, bytes] = {}


@Lock()  # Or a second thread would go on while the first still runs the file.
def load_plugins(plugins: Iterable[str | Path] = ()) -> None:
    """Import the installed plugins, then each named module or `.py` file. A repeat does nothing."""
    for plugin in map(str, [*_installed(*sys.path), *several(plugins)]):
        try:
            if plugin.endswith(".py"):
                path = Path(plugin).expanduser().resolve()
                import_source(path.read_bytes(), str(path))
            else:
                _import_module(plugin)
        except Exception as error:
            is_absent = isinstance(error, FileNotFoundError | ModuleNotFoundError) and not place_in_plugin(error)
            advice = " A plugin is a module's name or the path of a .py file." if is_absent else ""
            raise SummkitError(f"The plugin '{plugin}' can't be imported: {described(error)}.{advice}") from error


@cache
def _installed(*search_path: str) -> list[str]:
    """List the installed plugins, once for each search path, since it takes longer than summarizing an article."""
    from importlib.metadata import entry_points  # Slow to import, and the process that reads a PDF never needs it.

    return [entry.module for entry in entry_points(group=ENTRY_POINT_GROUP)]


def place_in_plugin(error: BaseException) -> str | None:
    """Return the last line of a plugin's code that the error passed through, as "file.py, line 7"."""
    packages = {name.partition(".")[0] for name in loaded_modules}
    for frame, line in reversed(list(traceback.walk_tb(error.__traceback__))):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package in packages or package.startswith(_FILE_PREFIX):
            return f"{Path(frame.f_code.co_filename).name}, line {line}"
    return None


def described(error: Exception) -> str:
    """Describe an error of a plugin in one line."""
    cause = str(error).rstrip(".") if isinstance(error, SummkitError) else f"{type(error).__name__}: {error}"
    return f"{cause} ({place})" if (place := place_in_plugin(error)) else cause


def _import_module(name: str) -> None:
    top = name.partition(".")[0]
    if top not in sys.modules and not importlib.util.find_spec(top) and any(Path().glob(f"{top}*")):
        sys.path.append(str(Path.cwd()))  # As `python -m` would find it.
    importlib.import_module(name)
    loaded_modules.add(name)


def import_source(source: bytes, origin: str) -> None:
    """Run a plugin file, unless a file or an installed module with the same content already ran."""
    name = _FILE_PREFIX + hashlib.sha256(source).hexdigest()[:12]
    namesake = getattr(sys.modules.get(Path(origin).stem), "__file__", None)
    if name in sys.modules:
        return
    if namesake and Path(namesake).read_bytes() == source:
        loaded_modules.add(Path(origin).stem)
        return
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = origin
    try:
        exec(compile(source, origin, "exec"), vars(module))
    except BaseException:
        del sys.modules[name]
        raise
    loaded_files[origin] = source
    if b"register" not in source and re.search(rb"^class ", source, re.MULTILINE):
        console.warn(f'{origin} registers no class. Put a line such as @Ranker.register("mine") above each.')


def several(given: Any) -> Any:
    """Make a list of a lone name or path, for a keyword that takes a list of them."""
    return [given] if isinstance(given, str | Path) else given

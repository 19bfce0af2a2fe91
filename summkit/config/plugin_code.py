"""Digests of the code behind plugins' components, by which stored results know that it has been edited."""

import ast
import hashlib
import inspect
import json
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

from summkit.config.registry import Component
from summkit.runtime.plugins import loaded_files

CODE_KEY = "plugin_code"
_LIBRARIES = ("summkit", "torch", "transformers", "registrable")


def plugin_code(config: Any = None) -> list[str]:
    """Return a digest for each plugin component that the JSON value `config` names, or for all of them without one.

    A language is found from the text and seldom named, so it always counts. A tracker, which changes no result,
    never does.
    """
    text = None if config is None else json.dumps(config, default=str)
    found = [
        class_code(cls)
        for base in Component.__subclasses__()
        if getattr(base, "kind", None) != "tracker"
        for name, cls in base.iter_registered()
        if text is None or json.dumps(name) in text or getattr(base, "kind", None) == "language"
    ]
    return sorted({each for digests in found for each in digests})


@cache
def class_code(cls: type) -> tuple[str, ...]:
    """Return the digest of a plugin's class, with its bases and the user's modules that they import.

    A built-in class has none. The answer is kept, since a later edit does not change the code that runs.
    """
    sources = set[bytes]()
    for each in cls.__mro__:
        package, module = each.__module__.partition(".")[0], sys.modules.get(each.__module__)
        if package in _LIBRARIES or package in sys.stdlib_module_names:
            continue
        origin = getattr(module, "__file__", None) or ""
        # The rest of a script or a notebook is the user's commands, which change all the time.
        if package == "__main__" or not (origin in loaded_files or (origin.endswith(".py") and Path(origin).is_file())):
            sources.update(_methods(each))
        else:
            sources.update(_with_imports(Path(origin), getattr(module, "__package__", None) or "", set()))
    joined = b"\0".join(sorted(source.replace(b"\r\n", b"\n") for source in sources))
    return (hashlib.sha256(joined).hexdigest()[:16],) if sources else ()


def _methods(cls: type) -> Iterator[bytes]:
    for function in filter(inspect.isfunction, (getattr(each, "__func__", each) for each in vars(cls).values())):
        try:
            yield inspect.getsource(function).encode()
        except OSError:  # It was typed at a prompt.
            constants = [each for each in function.__code__.co_consts if not inspect.iscode(each)]
            yield function.__code__.co_code + repr([function.__code__.co_names, constants]).encode()


def _with_imports(path: Path, package: str, seen: set[Path]) -> Iterator[bytes]:
    seen.add(path)
    source = loaded_files.get(str(path)) or path.read_bytes()
    yield source
    for name in _imported_names(source, package):
        file = _own_file(name, package)
        if file and file not in seen:
            yield from _with_imports(file, name if file.stem == "__init__" else name.rpartition(".")[0], seen)


def _imported_names(source: bytes, package: str) -> Iterator[str]:
    with suppress(SyntaxError, ImportError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (module, *(f"{module}.{alias.name}" for alias in node.names))


def _own_file(name: str, package: str) -> Path | None:
    """Find a module's file without importing it. None is for an installed library other than the plugin's own."""
    top, *below = name.split(".")
    try:
        spec = None if top in _LIBRARIES or top in sys.stdlib_module_names else find_spec(top)
    except ValueError:
        return None
    if spec is None:
        return None
    root = Path(next(iter(spec.submodule_search_locations or ()), spec.origin or ""))
    installed = {"site-packages", "dist-packages"} & set(root.parts)
    if (installed or root.is_relative_to(sysconfig.get_path("stdlib"))) and top != package.partition(".")[0]:
        return None
    place = root.joinpath(*below)
    return next((each for each in (place / "__init__.py", place.with_suffix(".py")) if each.is_file()), None)

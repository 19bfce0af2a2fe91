"""Classes that are built from configuration, and the names that they go by."""

import importlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from registrable import Registrable

from summkit.config.builtins import KINDS
from summkit.runtime.errors import SummkitError, option, suggest


class Configurable:
    """A class whose typed constructor is the schema of a block of configuration."""

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        """Yield the mistakes that no single annotation can see, such as options that clash.

        `options` holds the defaults too, and nested components as `Spec`s, but no option that
        was found invalid: reading such a one ends the check. Nothing is built yet.
        """
        yield from ()


class Component(Configurable, Registrable):
    """The base of a kind of component. `@Base.register("name")` adds one to the kind."""

    kind: ClassVar[str]

    @classmethod
    def register(cls, name: str, override: bool = False, **options: Any) -> Callable[[Any], Any]:
        """Return a class decorator that makes the class known by `name`. With `override`, it may take another's."""
        if not isinstance(name, str):
            raise SummkitError('register takes a name, as in @Ranker.register("mine").')

        def add(subclass: Any) -> Any:
            if name in _builtins(cls) and not subclass.__module__.startswith("summkit."):
                cls.by_name(name)  # The built-in would otherwise meet the clash, whenever it was imported.
            if holder := dict(cls.iter_registered()).get(name):
                # A notebook's cell that is run again defines the same class anew.
                is_renewed = (holder.__module__, holder.__qualname__) == (subclass.__module__, subclass.__qualname__)
                if not (override or is_renewed):
                    raise SummkitError(f"The name '{name}' is taken by the class {holder.__name__}. Choose another.")
            return super(Component, cls).register(name, bool(holder), **options)(subclass)

        return add

    @classmethod
    def list_available(cls) -> list[str]:
        return sorted({*_builtins(cls), *(name for name, _ in cls.iter_registered())})

    @classmethod
    def by_name(cls, name: str) -> Any:
        """Find a registered class. Unlike `Registrable`, never import a module that `name` spells."""
        if name in _builtins(cls):
            importlib.import_module(f"summkit.{_builtins(cls)[name]}")
        if not cls.is_registered(name):
            raise SummkitError(
                f"unknown {cls.kind.replace('_', ' ')} '{name}'. {suggest(name, cls.list_available())} "
                f"If a plugin defines it, name its module or file with {option('plugins')}."
            )
        return super().by_name(name)


def _builtins(base: type[Component]) -> dict[str, str]:
    return KINDS[base.kind].modules if base.kind in KINDS else {}


def base_class(kind: str) -> type[Component]:
    """Import the base class of a built-in kind."""
    module, name = KINDS[kind].base.split(":")
    return getattr(importlib.import_module(f"summkit.{module}"), name)


def is_built_in(*parts: object) -> bool:
    """Tell whether none of them is of a plugin's class, which might notice a short cut."""
    return all(type(each).__module__.partition(".")[0] in ("summkit", "torch", "transformers") for each in parts)

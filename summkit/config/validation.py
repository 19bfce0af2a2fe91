"""Checking a configuration against typed constructors, collecting every mistake."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError

from summkit.config.options import REQUIRED, options_of
from summkit.config.overrides import Overrides, apply_overrides, dotted
from summkit.config.registry import Component, Configurable
from summkit.config.spec import Spec, to_json
from summkit.runtime import console
from summkit.runtime.errors import ConfigError, SummkitError, suggest

T = TypeVar("T", bound=Configurable)

_INVALID = object()
_VALUES = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)
_adapters: dict[int, tuple[Any, TypeAdapter[Any]]] = {}
"""Building one takes most of a check's time. An annotation need not be hashable, so it is kept with its id."""


def resolve(base: type[T], config: Any, overrides: Overrides | None = None, path: str = "") -> Spec[T]:
    """Validate `config` as a `base`, filling in defaults. Raises `ConfigError` with every mistake.

    `path` is the dotted key of `config`; the keys of `overrides` start with it.
    """
    config, inherited, problems = apply_overrides(config, overrides or {}, path)
    spec = _Checker(inherited, problems).block(base, config, path)
    if problems:
        raise ConfigError(problems)
    return spec


def built(base: type[Any], spec: Spec[Any]) -> Any:
    """Build a nested component, also where its parent was constructed directly and nothing has checked it."""
    return (spec if hasattr(spec, "cls") else resolve(base, spec.config())).build()


@dataclass
class _Checker:
    inherited: set[str]
    problems: list[str]

    def report(self, path: str, message: str) -> Any:
        self.problems.append(f"{path}: {message}" if path else message)
        return _INVALID

    def block(self, base: type, config: Any, path: str, default: Any = None) -> Any:
        """Validate one block, given as an object or as a bare type name."""
        if issubclass(base, Component) and isinstance(config, str):
            config = {"type": config}
        if not isinstance(config, Mapping):
            return self.report(path, f"expected an object of options, but found {config!r}.")
        given, spec = dict(config), Spec[Any]()
        if isinstance(default, Spec) and given.get("type", default.type) == default.type:
            given = default.config() | given
        spec.cls = base
        if issubclass(base, Component):
            spec.type = given.pop("type", base.default_implementation)
            if not isinstance(spec.type, str):
                return self.report(dotted(path, "type"), f"choose one of {', '.join(base.list_available())}.")
            try:
                spec.cls = base.by_name(spec.type)
            except SummkitError as error:
                return self.report(dotted(path, "type"), str(error))
            if lacking := sorted(getattr(spec.cls, "__abstractmethods__", ())):
                return self.report(dotted(path, "type"), f"{spec.cls.__name__} must define {' and '.join(lacking)}.")
        known_problems = len(self.problems)
        self.fill(spec, given, path)
        spec.valid = len(self.problems) == known_problems
        return spec

    def fill(self, spec: Spec[Any], given: dict[str, Any], path: str) -> None:
        options = options_of(spec.cls)
        for key in sorted(given.keys() - options.keys()):
            if dotted(path, key) in self.inherited:
                console.note(f"Dropped {dotted(path, key)}: '{spec.type}' has no such option.")
            else:
                self.report(dotted(path, key), f"unknown option. {suggest(key, options)}")
        for key, option in options.items():
            if key not in given and option.default is REQUIRED:
                self.report(dotted(path, key), "this option is required.")
                continue
            value = given[key] if key in given else to_json(option.default)
            if (value := self.value(option.annotation, value, dotted(path, key), option.default)) is not _INVALID:
                spec.options[key] = value
        try:
            for problem in spec.cls.check(spec.options):
                self.report(path, problem)
        except KeyError:
            # The check needs an option that was invalid, and so is already reported.
            if not self.problems:
                raise

    def value(self, annotation: Any, value: Any, path: str, default: Any = None) -> Any:
        if not _holds_spec(annotation):
            return self.plain(annotation, value, path)
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Spec:
            return self.block(arguments[0], value, path, default)
        if origin in (Union, UnionType):
            if value is None and NoneType in arguments:
                return None
            return self.value(next(filter(_holds_spec, arguments)), value, path, default)
        if origin is dict and isinstance(value, Mapping):
            typed, items = [key for key, item in value.items() if not isinstance(item, Mapping) or "type" in item], {}
            for key, item in value.items():
                if typed and key not in typed:  # Likelier a misspelt name in an override than a new block.
                    problem = f"unknown name, or a new block without a type. {suggest(key, typed)}"
                    self.report(dotted(path, key), problem)
                else:
                    items[key] = self.value(arguments[-1], item, dotted(path, key))
            return _INVALID if _INVALID in items.values() else items
        if origin in (list, Sequence) and isinstance(value, list | tuple):
            members = [self.value(arguments[-1], item, dotted(path, str(index))) for index, item in enumerate(value)]
            return _INVALID if _INVALID in members else members
        return self.report(path, f"expected {'an object' if origin is dict else 'a list'}, but found {value!r}.")

    def plain(self, annotation: Any, value: Any, path: str) -> Any:
        if id(annotation) not in _adapters:
            _adapters[id(annotation)] = annotation, TypeAdapter(list[annotation], config=_VALUES)
        try:
            checked = _adapters[id(annotation)][1].validate_python([value])[0]
        except ValidationError as error:
            reasons = dict.fromkeys(detail["msg"].removeprefix("Value error, ") for detail in error.errors())
            return self.report(path, f"{'; or: '.join(reasons)} (found {value!r}).")
        if isinstance(value, bool) and not isinstance(checked, bool):
            return self.report(path, f"Input should be a number (found {str(value).lower()}).")
        return checked


def _holds_spec(annotation: Any) -> bool:
    return get_origin(annotation) is Spec or any(map(_holds_spec, get_args(annotation)))

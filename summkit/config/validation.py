"""Checking a configuration against typed constructors, collecting every mistake."""

from collections.abc import Iterable, Mapping
from types import NoneType, UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError

from summkit.config.options import REQUIRED, Option, options_of
from summkit.config.overrides import Overrides, apply_overrides, dotted
from summkit.config.registry import Component, Configurable
from summkit.config.spec import Spec, to_json
from summkit.runtime import console
from summkit.runtime.errors import ConfigError, SummkitError, suggest

T = TypeVar("T", bound=Configurable)

_INVALID = object()
_VALUES = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True)

_adapters: dict[int, tuple[Any, TypeAdapter[Any]]] = {}


def resolve(base: type[T], config: Any, overrides: Overrides | None = None, path: str = "") -> Spec[T]:
    """Validate `config` as a `base`, filling in defaults. Raises `ConfigError` with every mistake.

    `path` is the dotted key of `config`; the keys of `overrides` start with it.
    """
    edited = apply_overrides(config, overrides or {}, path)
    validator = _Validator(edited.inherited, edited.problems)
    spec = validator.component(base, edited.config, path, None)
    if validator.problems:
        raise ConfigError(validator.problems)
    return spec


class _Validator:
    def __init__(self, inherited: Iterable[str], problems: list[str]) -> None:
        self.inherited = set(inherited)
        self.problems = problems

    def report(self, path: str, message: str) -> Any:
        self.problems.append(f"{path}: {message}" if path else message)
        return _INVALID

    def component(self, base: type, config: Any, path: str, default: Any) -> Any:
        """Validate one block, given as an object or as a bare type name."""
        registered = issubclass(base, Component)
        if registered and isinstance(config, str):
            config = {"type": config}
        if not isinstance(config, Mapping):
            return self.report(path, f"expected an object of options, but found {config!r}.")
        if isinstance(default, Spec) and config.get("type", default.type) == default.type:
            config = default.config() | dict(config)
        given = dict(config)
        name, cls = None, base
        if issubclass(base, Component):
            name = given.pop("type", base.default_implementation)
            if not isinstance(name, str):
                return self.report(dotted(path, "type"), f"choose one of {', '.join(base.list_available())}.")
            try:
                cls = base.by_name(name)
            except SummkitError as error:
                return self.report(dotted(path, "type"), str(error))
        spec: Spec[Any] = Spec(name)
        spec.cls = cls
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
            value = self.value(option, given[key] if key in given else to_json(option.default), dotted(path, key))
            if value is not _INVALID:
                spec.options[key] = value
        try:
            for problem in spec.cls.check(spec.options):
                self.report(path, problem)
        except KeyError:
            # The check needs an option that was invalid, and so is already reported.
            if not self.problems:
                raise

    def value(self, option: Option, value: Any, path: str) -> Any:
        annotation = option.annotation
        if not _holds_spec(annotation):
            return self.plain(annotation, value, path)
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Spec:
            return self.component(arguments[0], value, path, option.default)
        if origin in (Union, UnionType):
            if value is None and NoneType in arguments:
                return None
            return self.value(Option(next(filter(_holds_spec, arguments)), option.default), value, path)
        inner = Option(arguments[-1], None)
        if origin is dict and isinstance(value, Mapping):
            typed = [key for key, item in value.items() if not isinstance(item, Mapping) or "type" in item]
            for key in value.keys() - set(typed) if typed else ():
                # Likelier a misspelt name in an override than a new block.
                self.report(dotted(path, key), f"unknown name, or a new block without a type. {suggest(key, typed)}")
                value = {name: item for name, item in value.items() if name != key}
            items = {key: self.value(inner, item, dotted(path, key)) for key, item in value.items()}
            return _INVALID if _INVALID in items.values() else items
        if origin is list and isinstance(value, list):
            members = [self.value(inner, item, dotted(path, str(index))) for index, item in enumerate(value)]
            return _INVALID if _INVALID in members else members
        return self.report(path, f"expected {'a list' if origin is list else 'an object'}, but found {value!r}.")

    def plain(self, annotation: Any, value: Any, path: str) -> Any:
        try:
            checked = _adapter(annotation).validate_python([value])[0]
        except ValidationError as error:
            reasons = dict.fromkeys(detail["msg"].removeprefix("Value error, ") for detail in error.errors())
            return self.report(path, f"{'; or: '.join(reasons)} (found {value!r}).")
        if isinstance(value, bool) and not isinstance(checked, bool):
            return self.report(path, f"Input should be a number (found {str(value).lower()}).")
        return checked


def _adapter(annotation: Any) -> TypeAdapter[Any]:
    """Building one takes most of a check's time. An annotation need not be hashable, so it is kept with its id."""
    if id(annotation) not in _adapters:
        _adapters[id(annotation)] = annotation, TypeAdapter(list[annotation], config=_VALUES)
    return _adapters[id(annotation)][1]


def _holds_spec(annotation: Any) -> bool:
    return get_origin(annotation) is Spec or any(map(_holds_spec, get_args(annotation)))


def built(base: type[Any], spec: Spec[Any]) -> Any:
    """Build a nested component, also where its parent was constructed directly and nothing has checked it."""
    return (spec if hasattr(spec, "cls") else resolve(base, spec.config())).build()

"""Describing components and their options to people."""

import json
from collections.abc import Mapping
from contextlib import suppress
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from summkit.config.builtins import KINDS
from summkit.config.experiment_files import bundled_experiments, describe_experiment
from summkit.config.options import REQUIRED, options_of
from summkit.config.registry import base_class
from summkit.config.spec import Spec, to_json
from summkit.runtime.packages import MissingPackageError, naming_missing_packages


class Description(NamedTuple):
    summary: str
    options: Mapping[str, str] = {}
    """Each option's type and default, such as `float = 0.1`."""
    missing: str | None = None
    """If the component can't be imported, this says what to install."""


def describe_kind(kind: str) -> dict[str, Description]:
    if kind == "experiment":
        return {name: Description(describe_experiment(path)) for name, path in bundled_experiments().items()}
    names = sorted(KINDS[kind].modules)
    with suppress(ModuleNotFoundError):  # Each component then fails in the same way.
        names = base_class(kind).list_available()
    return {name: _describe(kind, name) for name in names}


def _describe(kind: str, name: str) -> Description:
    try:
        with naming_missing_packages(f"The {kind.replace('_', ' ')} '{name}'"):
            cls = base_class(kind).by_name(name)
    except MissingPackageError as error:
        return Description("", missing=str(error))
    options = {}
    for key, option in options_of(cls).items():
        default = "(required)" if option.default is REQUIRED else f"= {json.dumps(to_json(option.default))}"
        options[key] = f"{_type_name(option.annotation)} {default}"
    return Description((cls.__doc__ or "").strip().partition("\n")[0], options)


def _type_name(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Annotated, Spec):
        return getattr(arguments[0], "kind", None) or _type_name(arguments[0])
    if origin in (Union, UnionType):
        return " | ".join(map(_type_name, arguments))
    if origin is Literal:
        return " | ".join(map(json.dumps, arguments))
    if origin in (list, tuple):
        return f"[{', '.join(map(_type_name, arguments))}]"
    return {NoneType: "null", Ellipsis: "..."}.get(annotation) or getattr(annotation, "__name__", str(annotation))

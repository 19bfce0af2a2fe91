"""Describing components and their options to people."""

import json
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from summkit.config.options import REQUIRED, options_of
from summkit.config.registry import base_class
from summkit.config.spec import Spec, to_json


def describe_component(kind: str, name: str) -> Iterator[str]:
    cls = base_class(kind).by_name(name)
    yield f"  {name}: {(cls.__doc__ or '').strip().partition(chr(10))[0]}".rstrip(": ")
    for key, option in options_of(cls).items():
        default = "(required)" if option.default is REQUIRED else f"= {json.dumps(to_json(option.default))}"
        yield f"      {key}: {_type_name(option.annotation)} {default}"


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

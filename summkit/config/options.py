"""Reading a class's options from its constructor."""

import inspect
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_type_hints

from pydantic import AfterValidator, Field

Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Fraction = Annotated[float, Field(ge=0, le=1)]
# Absolute, so that a resolved config means the same from any working directory.
Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


def _anchored(name: str) -> str:
    path = Path(name).expanduser()
    return str(path.absolute()) if path.is_dir() else name


# A folder's path becomes absolute, so that it means the same in every worker.
NameOrFolder = Annotated[str, AfterValidator(_anchored)]

REQUIRED = inspect.Parameter.empty

T = TypeVar("T")


@dataclass(frozen=True)
class Option:
    annotation: Any
    default: Any


@cache
def options_of(cls: type) -> dict[str, Option]:
    """The parameters that configuration sets: keyword-only ones, and any with a default.

    The other parameters come from the parent at run time. `**kwargs` inherits the base class's options.
    """
    options: dict[str, Option] = {}
    for owner in cls.__mro__:
        constructor = vars(owner).get("__init__")
        if constructor is None:
            continue
        if not inspect.isfunction(constructor):
            break
        hints = get_type_hints(constructor, include_extras=True)
        parameters = inspect.signature(constructor).parameters.values()
        for parameter in parameters:
            named = parameter.kind is parameter.POSITIONAL_OR_KEYWORD and parameter.default is not REQUIRED
            if named or parameter.kind is parameter.KEYWORD_ONLY:
                options.setdefault(parameter.name, Option(hints.get(parameter.name, Any), parameter.default))
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
            break
    return options


def has_run_time_arguments(cls: type) -> bool:
    """Whether the class needs a parent to build it."""
    parameters = inspect.signature(cls).parameters.values()
    return any(each.kind is each.POSITIONAL_OR_KEYWORD and each.default is REQUIRED for each in parameters)

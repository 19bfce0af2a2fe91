"""Reading a class's options from its constructor."""

import inspect
from functools import cache
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from pydantic import AfterValidator, Field

from summkit.config.builtins import KINDS

Count = Annotated[int, Field(ge=1)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Fraction = Annotated[float, Field(ge=0, le=1)]
# Absolute, so that a resolved config means the same from any working directory.
Location = Annotated[Path, AfterValidator(lambda path: path.expanduser().absolute())]


def _anchored(name: str) -> str:
    path = Path(name).expanduser()
    # A folder that only happens to have a method's name, as `coverage` often does, is not meant.
    is_method = name in KINDS["summarizer"].modules and not any(path.glob("**/archive.json"))
    return str(path.absolute()) if path.is_dir() and not is_method else name


# A folder's path becomes absolute, so that it means the same in every worker.
NameOrFolder = Annotated[str, AfterValidator(_anchored)]

REQUIRED = inspect.Parameter.empty


@cache
def options_of(cls: type) -> dict[str, inspect.Parameter]:
    """Return the parameters that configuration sets: keyword-only ones, and any with a default.

    The other parameters come from the parent at run time. `**kwargs` inherits the base class's options.
    """
    options: dict[str, inspect.Parameter] = {}
    for constructor in filter(None, (vars(owner).get("__init__") for owner in cls.__mro__)):
        if not inspect.isfunction(constructor):
            break
        hints = get_type_hints(constructor, include_extras=True)
        parameters = inspect.signature(constructor).parameters.values()
        for parameter in parameters:
            named = parameter.kind is parameter.POSITIONAL_OR_KEYWORD and parameter.default is not REQUIRED
            if named or parameter.kind is parameter.KEYWORD_ONLY:
                options.setdefault(parameter.name, parameter.replace(annotation=hints.get(parameter.name, Any)))
        if not any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
            break
    return options


def has_run_time_arguments(cls: type) -> bool:
    """Tell whether the class needs a parent to build it."""
    parameters = inspect.signature(cls).parameters.values()
    return any(each.kind is each.POSITIONAL_OR_KEYWORD and each.default is REQUIRED for each in parameters)

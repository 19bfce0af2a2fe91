"""A component that is chosen and checked, but not yet built."""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from pydantic_core import to_jsonable_python

T = TypeVar("T", covariant=True)


class Spec(Generic[T]):
    """A nested component, which its parent builds once the run-time sizes are known.

    Annotate an option as `Spec[Fusion]`, with a default such as `Spec("tr", dropout=0.1)`.
    The constructor then gets the user's validated choice, and calls `fusion.build(sizes)`.
    """

    cls: Any
    """The class to build; set by validation."""
    valid: bool
    """Whether it can be built. Only a `check` ever sees one that can't."""

    def __init__(self, type: str | None = None, **options: Any) -> None:
        self.type = type
        self.options = options

    def build(self, *arguments: Any) -> T:
        return self.cls(*arguments, **self.options)

    def config(self) -> dict[str, Any]:
        """Return the block of JSON that describes this component."""
        named = {} if self.type is None else {"type": self.type}
        return named | to_json(self.options)


def to_json(value: Any) -> Any:
    if isinstance(value, Spec):
        return value.config()
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return value if isinstance(value, str | int | float) else to_jsonable_python(value)

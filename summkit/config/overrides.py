"""Changing values of a configuration by their dotted keys, as `--set KEY=VALUE` does."""

import copy
import json
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import UnusableJson, parse_json

Overrides = Mapping[str, Any]


class Edited(NamedTuple):
    config: Any
    inherited: set[str]
    """Dotted keys of options that were written for a type that an override replaced."""
    problems: list[str]


def parse_overrides(assignments: Iterable[str]) -> dict[str, Any]:
    """Read `KEY=VALUE` strings, each value as JSON or else as a bare string."""
    overrides: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not (key and equals):
            raise SummkitError(
                f"{option('overrides')} takes KEY=VALUE, such as model.fusion.type=twd, not '{assignment}'."
            )
        overrides.pop(key, None)  # A repeated key takes effect at its last position.
        try:
            overrides[key] = parse_json(text)
        except UnusableJson as error:
            raise SummkitError(f"{option('overrides', key)}: {error.msg}.") from None
        except ValueError:
            overrides[key] = text
    return overrides


def dotted(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key


def format_overrides(overrides: Overrides) -> str:
    return " ".join(f"{key}={json.dumps(value)}" for key, value in flatten(overrides))


def apply_overrides(config: Any, overrides: Overrides, path: str = "") -> Edited:
    """Apply `overrides` in order to a copy of `config`, whose own dotted key is `path`.

    An object is merged into the block that it lands on, so siblings always keep their values.
    """
    root, inherited, problems = {"config": copy.deepcopy(config)}, set[str](), []
    for key, value in flatten(overrides):
        if path and not f"{key}.".startswith(f"{path}."):
            problems.append(f"{key}: only keys that start with '{path}.' can be set here.")
            continue
        steps = key.removeprefix(path).removeprefix(".").split(".") if key != path else []
        try:
            _assign(root, ["config", *steps], value, key, inherited)
        except SummkitError as error:
            problems.append(f"{key}: {error}")
    inherited = {
        key for key in inherited if not any(f"{each}.".startswith(f"{key}.") for each, _ in flatten(overrides))
    }
    return Edited(root["config"], inherited, problems)


def flatten(overrides: Overrides, prefix: str = "") -> Iterable[tuple[str, Any]]:
    for key, value in overrides.items():
        if isinstance(value, Mapping) and value:
            yield from flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", copy.deepcopy(value)


def _assign(node: Any, steps: list[str], value: Any, key: str, inherited: set[str]) -> None:
    for step in steps[:-1]:
        slot = _slot(node, step)
        child = node.get(slot) if isinstance(node, dict) else node[slot]
        if child is None:
            node[slot] = {}
        elif isinstance(child, str):  # A bare type name, which is now to have options.
            node[slot] = {"type": child}
        node = node[slot]
    slot = _slot(node, steps[-1])
    if isinstance(node, dict):
        if value == {} and isinstance(node.get(slot), dict):
            return
        if slot == "type" and node.get("type") != value:
            inherited.update(key.removesuffix("type") + sibling for sibling in node if sibling != "type")
    node[slot] = value


def _slot(node: Any, step: str) -> Any:
    if isinstance(node, dict):
        return step
    if not isinstance(node, list):
        raise SummkitError(f"there is no '{step}' inside the value {node!r}.")
    if not (step.isdecimal() and int(step) < len(node)):
        raise SummkitError(f"'{step}' is not a position in a list of {len(node)} items.")
    return int(step)

"""Comparing a configuration with one that was stored, perhaps before some of its options existed."""

import json
from collections.abc import Container, Iterator, Mapping
from typing import Any

from summkit.config.options import REQUIRED, options_of
from summkit.config.overrides import dotted
from summkit.config.spec import Spec, to_json

_ABSENT = object()
_NO_BEARING = ("model.word2vec.threads", "trackers")  # On the results.


def default_keys(value: Any, default: Any = REQUIRED, key: str = "") -> set[str]:
    """Return the dotted keys, in a validated `Spec`, of the options that have their defaults."""
    if not isinstance(value, Spec):
        inside = (default_keys(item, REQUIRED, dotted(key, name)) for name, item in _items(value).items())
        return set().union(*inside, [key] if default is not REQUIRED and to_json(value) == to_json(default) else [])
    usual = isinstance(default, Spec) and default.type in (None, value.type)
    defaults = {name: each.default for name, each in options_of(value.cls).items()} | (default.options if usual else {})
    found = set().union(
        *(default_keys(item, defaults[name], dotted(key, name)) for name, item in value.options.items())
    )
    return found | {key} if usual and all(dotted(key, name) in found for name in value.options) else found


def differences(
    before: Any, after: Any, defaults: Container[str] = (), free: Container[str] = (), key: str = ""
) -> Iterator[str]:
    """Describe each change outside `free`. An option that only one side has is none if null or among `defaults`."""
    if key in free or key in _NO_BEARING or (key in defaults and _ABSENT in (before, after)):
        return
    old, new = _items(before), _items(after)
    if old and new and type(before) is type(after) and (isinstance(before, Mapping) or len(old) == len(new)):
        for name in sorted(old.keys() | new.keys()):
            yield from differences(old.get(name, _ABSENT), new.get(name, _ABSENT), defaults, free, dotted(key, name))
        return
    before, after = (None if value is _ABSENT else value for value in (before, after))
    if before != after:
        yield f"{key}: {json.dumps(before)} is now {json.dumps(after)}"


def _items(value: Any) -> Mapping[str, Any]:
    """Return the items of an object or of a list of blocks, and none for any other value."""
    if isinstance(value, list) and all(isinstance(item, Mapping | Spec) for item in value):
        return {str(place): item for place, item in enumerate(value)}
    return value if isinstance(value, Mapping) else {}

"""Errors that a user can cause and fix, and the names of options in their messages."""

import difflib
import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Literal

Caller = Literal["python", "command", "http", "page"]
CALLER_VARIABLE = "SUMMKIT_CALLER"
"""Names the caller in the environment, where a command's threads and child processes find it."""
_caller = ContextVar[Caller | None]("caller", default=None)
_FLAGS = {
    "allow_hosts": "allow-host",
    "measures": "measure",
    "metrics": "metric",
    "models": "model",
    "overrides": "set",
    "plugins": "plugin",
    "start_from": "from",
    "trackers": "tracker",
}
"""The keywords whose flag has another name."""
_BOXES = {"language": "the Language box (under More)", "verify": "the Verify box (under More)"}
"""The page's controls that are out of sight."""


class SummkitError(Exception):
    """A mistake in the input, whose message gives the cause and the fix."""


class ConfigError(SummkitError):
    """Every mistake found in one configuration."""

    def __init__(self, problems: Sequence[str]) -> None:
        super().__init__(list(problems))
        self.problems = list(problems)

    def __str__(self) -> str:
        count = len(self.problems)
        title = "The configuration has " + ("a mistake:" if count == 1 else f"{count} mistakes:")
        return "\n  - ".join([title, *self.problems])


def suggest(name: str, known: Iterable[str]) -> str:
    """Say which of the known names was probably meant, and list them all."""
    names = sorted(known)
    near = difflib.get_close_matches(name.lower(), names, n=1)
    guess = f"Did you mean '{near[0]}'? " if near else ""
    return f"{guess}Available: {', '.join(names) or 'none'}."


@contextmanager
def called_from(caller: Caller) -> Iterator[None]:
    """Make `option` and `setting` spell names as that caller does, in this thread and for the length of a block."""
    token = _caller.set(caller)
    try:
        yield
    finally:
        _caller.reset(token)


def caller() -> str:
    return _caller.get() or os.environ.get(CALLER_VARIABLE, "python")


def is_client() -> bool:
    """Tell whether the caller asks a server, by HTTP or on its page. A client has few options, and no settings."""
    return caller() in ("http", "page")


def option(name: str, value: object = None) -> str:
    """Spell an option for a message as the caller writes it: `--by-topic 3`, `by_topic=3` or `"by_topic": 3`."""
    if caller() == "command":
        flag = "--" + _FLAGS.get(name, name).replace("_", "-")
        return flag if value is None or value is True else f"{flag} {value}"
    if caller() == "http":
        return f'"{name}"' if value is None else f'"{name}": {json.dumps(value, default=str)}'
    if caller() == "page":
        box = _BOXES.get(name, f"the {name.capitalize()} box")
        return box if value is None or value is True else f"{value} in {box}"
    return f"{name}=" if value is None else f"{name}={value!r}"


def setting(key: str, value: object) -> str:
    """Spell a change to the configuration as the caller writes it. A request over HTTP can't make one."""
    if caller() == "python":
        return f"overrides={{{key!r}: {value!r}}}"
    assignment = f"{key}={value if isinstance(value, str) else json.dumps(value)}"
    return f"--set {assignment}" if caller() == "command" else f"{assignment} to the server's settings"

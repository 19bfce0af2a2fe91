"""Errors that a user can cause and fix."""

import difflib
from collections.abc import Iterable, Sequence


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

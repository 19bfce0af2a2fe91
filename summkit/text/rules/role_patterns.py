"""Patterns that find a role from a name, such as that of a heading or a style."""

import re
from collections.abc import Mapping
from typing import cast

from summkit.text.document import Role


def any_of(patterns: Mapping[Role, str]) -> str:
    """Join a pattern for each role into one, whose match `matched_role` reads."""
    return "|".join(f"(?P<{role}>{pattern})" for role, pattern in patterns.items())


def matched_role(found: re.Match[str] | None) -> Role | None:
    return cast(Role, found.lastgroup) if found else None

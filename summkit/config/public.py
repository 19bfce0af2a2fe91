"""A configuration as others may see it, on a tracker or a model card."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

_SECRET_KEY = re.compile(
    r"(key|token|secret|password|passwd|credentials?|auth|authorization|headers)$|prompt|^system$", re.I
)
_URL = re.compile(r"(\w://)(?:[^\s/]*@)?([^\s?#]*)\S*")


def public_config(value: Any) -> Any:
    """Copy a JSON value without its secrets and prompts, and with only the last part of each absolute path.

    No built-in option holds a secret, but a plugin's may. It is known by its name, or by its place in a URL.
    """
    if isinstance(value, Mapping):
        hidden = [key for key, item in value.items() if item and item is not True and _SECRET_KEY.search(key)]
        return {key: public_config(item) for key, item in value.items()} | dict.fromkeys(hidden, "(hidden)")
    if isinstance(value, list):
        return list(map(public_config, value))
    if not isinstance(value, str):
        return value
    paths = (
        path
        for path in (PurePosixPath(value), PureWindowsPath(value))
        if path.is_absolute() or value.startswith(("~/", "../"))
    )
    return next((path.name for path in paths), without_credentials(value))


def without_credentials(text: str) -> str:
    """Take the user, the password and the query out of each URL in the text."""
    return _URL.sub(r"\1\2", text)

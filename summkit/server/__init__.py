"""Summaries over HTTP, and a page to try them on. It needs the extra `serve`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from summkit.runtime.packages import naming_missing_packages

if TYPE_CHECKING:
    from summkit.server.app import create_app, serve

__all__ = ["create_app", "serve"]


@naming_missing_packages("The server")
def __getattr__(name: str) -> Any:
    """Import FastAPI only when it is asked for, so that a worker starts without it."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("summkit.server.app"), name)

"""Summaries over HTTP, and a page to try them on. It needs the extra `serve`."""

from summkit.runtime.packages import naming_missing_packages

with naming_missing_packages("The server"):
    from summkit.server.app import create_app
    from summkit.server.listening import serve

__all__ = ["create_app", "serve"]

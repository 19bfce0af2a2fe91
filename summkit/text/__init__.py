"""Documents, their languages and their sentences."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from summkit.text.document import Block, Document, Place, Role
from summkit.text.languages.base import Language
from summkit.text.request import Request
from summkit.text.splitting.base import Span, Splitter

if TYPE_CHECKING:
    from summkit.text.candidates import Candidates

__all__ = ["Block", "Candidates", "Document", "Language", "Place", "Request", "Role", "Span", "Splitter"]


def __getattr__(name: str) -> Any:
    """Import NumPy only for `Candidates`, so that the process which reads PDFs starts without it."""
    if name != "Candidates":
        raise AttributeError(name)
    return import_module("summkit.text.candidates").Candidates

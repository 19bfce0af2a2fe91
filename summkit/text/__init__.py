"""Documents, their languages and their sentences."""

from summkit.text.candidates import Candidates
from summkit.text.document import Block, Document, Place, Role
from summkit.text.languages.base import Language
from summkit.text.request import Request
from summkit.text.splitting.base import Span, Splitter

__all__ = ["Block", "Candidates", "Document", "Language", "Place", "Request", "Role", "Span", "Splitter"]

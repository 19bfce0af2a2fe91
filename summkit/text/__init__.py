"""Languages, sentences and their roles, tokens and vocabularies."""

from summkit.text.document import Document
from summkit.text.languages.base import Language
from summkit.text.request import Request
from summkit.text.splitting.base import Span, Splitter

__all__ = ["Document", "Language", "Request", "Span", "Splitter"]

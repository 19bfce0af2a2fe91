"""Sentences, tokens and vocabularies."""

from summkit.text.document import Document
from summkit.text.request import Request
from summkit.text.splitter import Span, Splitter

__all__ = ["Document", "Request", "Span", "Splitter"]

"""Readers: where a corpus's rows come from."""

from summkit.data.readers.base import Reader
from summkit.documents.example import Example

__all__ = ["Example", "Reader"]

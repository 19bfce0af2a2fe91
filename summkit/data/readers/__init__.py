"""Readers: where a corpus's rows come from."""

from summkit.data.example import Example
from summkit.data.readers.base import Reader

__all__ = ["Example", "Reader"]

"""What every summarizer has in common. Importing this loads no torch."""

from summkit.summarizer.base import Summarizer
from summkit.summarizer.length import Length
from summkit.summarizer.summary import Sentence, Summary

__all__ = ["Length", "Sentence", "Summarizer", "Summary"]

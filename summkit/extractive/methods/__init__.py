"""Summarizers that need no training, and the search for the best extract. Nothing here loads torch."""

from summkit.extractive.methods.coverage import Coverage
from summkit.extractive.methods.lead import Lead
from summkit.extractive.methods.lexrank import LexRank

__all__ = ["Coverage", "Lead", "LexRank"]

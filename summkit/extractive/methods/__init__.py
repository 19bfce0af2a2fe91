"""Summarizers that need no training, and the search for the best extract. Nothing here loads torch."""

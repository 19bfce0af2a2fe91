"""Summarizers that choose sentences: the trained extractor, with a file for each kind of its parts, and `methods`."""

"""Scoring summarizers and their outputs."""

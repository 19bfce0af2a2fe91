"""Scoring many summaries, storing the scores, and comparing systems."""

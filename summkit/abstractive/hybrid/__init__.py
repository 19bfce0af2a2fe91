"""Summarizers that join an extractor to an encoder-decoder."""

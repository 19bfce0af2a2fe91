"""Sentence vectors from a pre-trained Transformer."""

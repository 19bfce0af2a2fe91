"""Finding the key phrases of a text."""

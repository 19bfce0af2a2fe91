"""Reading corpora, and preparing them once for training."""

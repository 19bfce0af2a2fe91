"""The light summarizer: linear models that learn from a few dozen summaries. Nothing here loads torch."""

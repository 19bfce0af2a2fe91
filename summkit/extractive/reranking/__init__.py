"""The built-in reranker, which judges whole extracts."""

"""Summarizers that choose sentences. Importing this loads no torch, so that `lead` starts quickly."""

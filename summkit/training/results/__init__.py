"""Scoring a finished run beside its baselines."""

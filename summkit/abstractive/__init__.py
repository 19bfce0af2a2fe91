"""Summarizers that write their own sentences."""

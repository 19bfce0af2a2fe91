"""The base class of summarizers that write, and how their drafts become a summary."""

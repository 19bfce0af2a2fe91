"""A study of which of two systems' summaries people, or a chat model, prefer."""

"""Chat models as writers: a local checkpoint, or one on an OpenAI-style server."""

"""The built-in sentence features."""

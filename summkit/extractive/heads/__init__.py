"""The built-in extractors, which choose sentences from their states, and the pointer's critic."""

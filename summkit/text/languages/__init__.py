"""What differs between languages, and finding which one a text is in."""

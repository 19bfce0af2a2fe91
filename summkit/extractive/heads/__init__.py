"""The critic that trains beside the pointer."""

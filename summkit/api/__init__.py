"""The Python interface. Each function imports what it needs when it is called."""

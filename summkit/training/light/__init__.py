"""Training the light model, and testing it against the default method. Nothing here loads torch."""

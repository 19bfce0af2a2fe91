"""The built-in sentence encoders and document encoders."""

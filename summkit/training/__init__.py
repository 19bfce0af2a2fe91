"""One training loop for every model, and the stages that it runs."""

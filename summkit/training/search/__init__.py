"""The settings, the space and the trials of a hyperparameter search."""

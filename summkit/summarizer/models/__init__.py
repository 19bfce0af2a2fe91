"""Loading and storing models, and the base class of those that train."""

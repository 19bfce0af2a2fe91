"""Rules about wording, which the languages apply."""

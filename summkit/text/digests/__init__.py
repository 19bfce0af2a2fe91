"""Several documents as one: what they agree on, and a choice of their sentences that says it once."""

"""Ray, and nothing that works without it. Only this layer imports it, and only once `cluster.connect` has run."""

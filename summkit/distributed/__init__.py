"""Using more than one process. Only this layer imports Ray, and only once `cluster.connect` has run."""

"""The only package that imports Ray, which it does only once `cluster.connect` has run."""

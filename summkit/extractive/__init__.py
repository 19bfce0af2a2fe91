"""The trained extractor. The base classes of its parts are here, and the built-in parts in the subfolders."""

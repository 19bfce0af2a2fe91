"""Everything that needs a GPU, in one command and one report."""

"""Following a focus: finding the sentences that bear on it, and telling whether they answer it."""

"""Reading documents from the rows of tables."""

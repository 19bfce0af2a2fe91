"""An overview of a document: its title, its extent, a short summary, key phrases, and a line for each section."""

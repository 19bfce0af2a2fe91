"""Finding the headings, lists, references and speakers of a text."""

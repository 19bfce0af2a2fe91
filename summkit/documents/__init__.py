"""From a user's file to the text of a document, with a module for each format."""

"""The built-in file formats. Each is imported when the first file needs it."""

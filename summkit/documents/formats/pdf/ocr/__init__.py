"""Finding the pages that are scans, and reading them with Tesseract."""

"""What all else runs on: errors, the console, files, downloads, plugins, processes and devices."""

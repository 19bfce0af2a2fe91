"""Finding the archive that a path means, without loading torch."""

from pathlib import Path

ARCHIVE_FILE = "archive.json"
ARCHIVE_FOLDER = "model"
"""The archive's name inside a run folder."""


def find_archive(path: Path) -> Path | None:
    """`path` itself if it is an archive, or else the archive of the run in it."""
    return next((folder for folder in (path, path / ARCHIVE_FOLDER) if (folder / ARCHIVE_FILE).is_file()), None)

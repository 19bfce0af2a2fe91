"""BigPatent (Sharma et al. 2019)."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from summkit.data.example import Example
from summkit.data.fields import Fields
from summkit.data.json_tables import json_lines
from summkit.data.readers.base import LayoutReader, Reader
from summkit.data.tables import rows_of

_FOLDERS = {"train": "train", "validation": "val", "test": "test"}
_FIELDS = Fields("description", "abstract", "publication_number")


@Reader.register("bigpatent")
class BigPatentReader(LayoutReader):
    """BigPatent's original folders: train, val and test, each with a folder for each CPC section."""

    layout = "train/, val/ and test/, each with folders such as a/ of .gz files"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(_files(path, split) for split in _FOLDERS)

    def splits(self) -> list[str]:
        return [split for split in _FOLDERS if _files(self.path, split)]

    def files(self) -> Iterable[Path]:
        return [file for split in _FOLDERS for file in _files(self.path, split)]

    def read(self, split: str) -> Iterator[Example]:
        records = (record for file in _files(self.path, split) for record in json_lines(file, self.encoding))
        return (row.example() for row in rows_of(records, _FIELDS))


def _files(path: Path, split: str) -> list[Path]:
    return sorted(path.glob(f"{_FOLDERS[split]}/?/[!.]*.gz"))

"""BigPatent (Sharma et al. 2019)."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from summkit.data.parts import SourceFile, local_file, read_files
from summkit.data.readers.base import LayoutReader, Reader
from summkit.documents.example import Example
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.json_tables import json_lines

_FOLDERS = {"train": "train", "validation": "val", "test": "test"}


@Reader.register("bigpatent")
class BigPatentReader(LayoutReader):
    """BigPatent's original folders: train, val and test, each with a folder for each CPC section."""

    layout = "train/, val/ and test/, each with folders such as a/ of .gz files"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(_split_files(path, split) for split in _FOLDERS)

    def splits(self) -> list[str]:
        return [split for split in _FOLDERS if _split_files(self.path, split)]

    def files(self) -> Iterable[Path]:
        return [file for split in _FOLDERS for file in _split_files(self.path, split)]

    def read(self, split: str) -> Iterator[Example]:
        return read_files(self._files_in_parts(split))

    def _files_in_parts(self, split: str) -> list[SourceFile]:
        fields = Fields("description", "abstract", "publication_number")
        return [local_file(path, fields, self.encoding, json_lines) for path in _split_files(self.path, split)]


def _split_files(path: Path, split: str) -> list[Path]:
    return sorted(path.glob(f"{_FOLDERS[split]}/?/[!.]*.gz"))

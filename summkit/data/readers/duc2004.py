"""DUC-2004, task 1."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from summkit.data.readers.base import LayoutReader, Reader
from summkit.documents.example import Example
from summkit.documents.tables.lines import read_lines
from summkit.runtime.errors import SummkitError


@Reader.register("duc2004")
class Duc2004Reader(LayoutReader):
    """DUC-2004 task 1 as it is usually shared: input.txt and task1_ref0.txt to task1_ref3.txt. Test only."""

    layout = "input.txt and task1_ref0.txt to task1_ref3.txt, with a line for each document"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return (path / "input.txt").is_file() and any(path.glob("task1_ref*.txt"))

    def splits(self) -> list[str]:
        return ["test"]

    def files(self) -> Iterable[Path]:
        return [self.path / "input.txt", *sorted(self.path.glob("task1_ref*.txt"))]

    def read(self, split: str) -> Iterator[Example]:
        columns = {file.name: [line.strip() for line in read_lines(file, self.encoding)] for file in self.files()}
        while all(lines and not lines[-1] for lines in columns.values()):
            columns = {name: lines[:-1] for name, lines in columns.items()}
        if len(set(map(len, columns.values()))) > 1:
            counts = ", ".join(f"{name} has {len(lines)}" for name, lines in columns.items())
            raise SummkitError(f"The files in {self.path} must have equally many lines, but {counts}.")
        for number, (document, *references) in enumerate(zip(*columns.values(), strict=True), start=1):
            yield Example(str(number), document, tuple(references))

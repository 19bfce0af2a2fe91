"""arXiv and PubMed (Cohan et al. 2018)."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from summkit.data.readers.base import LayoutReader, Reader
from summkit.documents.example import Example
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.json_tables import json_lines
from summkit.documents.tables.reading import examples_in

_FILES = {"train": "train.txt", "validation": "val.txt", "test": "test.txt"}


@Reader.register("scientific_papers")
class ScientificPapersReader(LayoutReader):
    """The original arXiv and PubMed files: train.txt, val.txt and test.txt, already in sentences."""

    layout = "train.txt, val.txt and test.txt, each line an object with article_text and abstract_text"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        for file in (path / name for name in _FILES.values()):
            if file.is_file():
                with file.open("rb") as stream:
                    return b'"article_text"' in stream.read(100_000)
        return False

    def splits(self) -> list[str]:
        return [split for split, name in _FILES.items() if (self.path / name).is_file()]

    def files(self) -> Iterable[Path]:
        return [self.path / _FILES[split] for split in self.splits()]

    def read(self, split: str) -> Iterator[Example]:
        fields = Fields("article_text", "abstract_text", "article_id")
        for paper in examples_in(json_lines(self.path / _FILES[split], fields, self.encoding), fields):
            # Its list of "references" is the sentences of one abstract.
            abstract = "\n".join(re.sub("</?S>", "", sentence).strip() for sentence in paper.references)
            yield Example(paper.id, paper.document, (abstract,))

"""Reddit TIFU (Kim et al. 2019)."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

from summkit.data.readers.base import SPLITS, WHOLE_FILE, Holdout, LayoutReader, Reader
from summkit.documents.example import Example
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.json_tables import json_lines
from summkit.documents.tables.reading import examples_in
from summkit.runtime import console

_DOCUMENT = "selftext_without_tldr"


@Reader.register("reddit_tifu")
class RedditTifuReader(LayoutReader):
    """The authors' JSON file, split 80/10/10. Summaries are the TL;DRs (long) or the titles (short)."""

    layout = f"the authors' JSON file, each line a post with {_DOCUMENT}"

    def __init__(self, *, version: Literal["long", "short"] = "long", split_seed: int = 0, **source: Any) -> None:
        super().__init__(**source)
        self.fields = Fields(_DOCUMENT, "tldr" if version == "long" else "trimmed_title", "id")
        self.holdout = Holdout(self._posts, {"validation": 0.1, "test": 0.1}, split_seed, self.sample_limit, most=None)
        self.reported = False

    @classmethod
    def recognises(cls, path: Path) -> bool:
        for file in _files(path)[:1]:
            with file.open("rb") as stream:
                return f'"{_DOCUMENT}":'.encode() in stream.read(1_000_000)
        return False

    def splits(self) -> list[str]:
        return list(SPLITS)

    def files(self) -> Iterable[Path]:
        return _files(self.path)

    def fingerprint(self) -> Any:
        return [super().fingerprint(), self.fields.summary, self.holdout.seed]

    def unsplit(self) -> bool:
        return True

    def read(self, split: str) -> Iterator[Example]:
        return self._posts() if split == WHOLE_FILE else self.holdout.read(split)

    def _posts(self) -> Iterator[Example]:
        records = (record for file in self.files() for record in json_lines(file, self.fields, self.encoding))
        without = 0
        for post in examples_in(records, self.fields):
            without += not post.references
            if post.references:
                yield post
        if without and not self.reported:
            console.note(f"Posts without a {self.fields.summary}, and so not in this corpus: {without:,}.")
        self.reported = True


def _files(path: Path) -> list[Path]:
    return sorted(path.glob("*.json")) if path.is_dir() else [path] * (path.is_file() and path.suffix == ".json")

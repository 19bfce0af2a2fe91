"""XSum (Narayan et al. 2018)."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from summkit.data.readers.base import SPLITS, Holdout, LayoutReader, Reader
from summkit.documents.example import Example
from summkit.documents.opening import read_text
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import parse_json

_SPLIT_FILE = "XSum-TRAINING-DEV-TEST-SPLIT-90-5-5.json"


@Reader.register("xsum")
class XSumReader(LayoutReader):
    """XSum's original .summary files, split by the authors' JSON file, or 90/5/5 without it."""

    layout = f"bbc-summary-data/ with .summary files, and {_SPLIT_FILE}"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(_articles(path))

    def splits(self) -> list[str]:
        return list(SPLITS)

    def files(self) -> Iterable[Path]:
        return sorted([*_articles(self.path), *self.path.glob(_SPLIT_FILE)])

    def read(self, split: str) -> Iterator[Example]:
        articles = {file.stem: file for file in sorted(_articles(self.path))}
        if not (self.path / _SPLIT_FILE).is_file():
            console.warn(f"{self.path} lacks {_SPLIT_FILE}, so this {split} split is not the official one.")
            rows, shares = lambda: map(self._parse, articles.values()), {"validation": 0.05, "test": 0.05}
            return Holdout(rows, shares, limit=self.sample_limit, most=None).read(split)
        try:
            names = parse_json(read_text(self.path / _SPLIT_FILE))[split]
        except (ValueError, KeyError) as error:
            raise SummkitError(f"{self.path / _SPLIT_FILE} has no readable list of {split} ids.") from error
        if absent := sum(name not in articles for name in names):
            console.warn(f"{absent:,} of the {len(names):,} {split} articles are not in {self.path}.")
        return (self._parse(articles[name]) for name in names if name in articles)

    def _parse(self, file: Path) -> Example:
        _, *parts = re.split(r"\[(?:SN|XSUM)\]([A-Z-]+)\[(?:SN|XSUM)\]", read_text(file, self.encoding))
        sections = {name: text.strip() for name, text in zip(parts[::2], parts[1::2], strict=True)}
        summary = sections.get("FIRST-SENTENCE", sections.get("INTRODUCTION"))
        if summary is None or "RESTBODY" not in sections:
            raise SummkitError(f"{file} lacks its [SN]FIRST-SENTENCE[SN] or [SN]RESTBODY[SN] section.")
        return Example(file.stem, sections["RESTBODY"], (summary,))


def _articles(path: Path) -> Iterator[Path]:
    yield from path.glob("bbc-summary-data/*.summary")
    yield from path.glob("*.summary")

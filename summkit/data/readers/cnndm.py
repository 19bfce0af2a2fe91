"""CNN/DailyMail (Hermann et al. 2015), split as by See et al. (2017)."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from summkit.data.readers.base import LayoutReader, Reader
from summkit.documents.example import Example
from summkit.documents.opening import read_text
from summkit.runtime import console

_LISTS = {"train": "all_train.txt", "validation": "all_val.txt", "test": "all_test.txt"}


@Reader.register("cnndm")
class CnnDailyMailReader(LayoutReader):
    """CNN/DailyMail's original .story files, with the URL lists that define the splits."""

    layout = "cnn/stories/, dailymail/stories/ and url_lists/all_{train,val,test}.txt"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(path.glob("*/stories/*.story"))

    def splits(self) -> list[str]:
        return [split for split, name in _LISTS.items() if (self.path / "url_lists" / name).is_file()]

    def files(self) -> Iterable[Path]:
        return sorted([*self.path.glob("url_lists/all_*.txt"), *self.path.glob("*/stories/*.story")])

    def read(self, split: str) -> Iterator[Example]:
        stories = {file.stem: file for file in self.path.glob("*/stories/*.story")}
        urls = read_text(self.path / "url_lists" / _LISTS[split]).split()
        names = [hashlib.sha1(url.encode()).hexdigest() for url in urls]
        if absent := sum(name not in stories for name in names):
            console.warn(f"{absent:,} of the {len(names):,} stories in {_LISTS[split]} are not in {self.path}.")
        for name in filter(stories.__contains__, names):
            story = read_text(stories[name], self.encoding)
            article, *highlights = re.split(r"^@highlight\s*$", story, flags=re.MULTILINE)
            yield Example(name, article.strip(), ("\n".join(" ".join(text.split()) for text in highlights),))

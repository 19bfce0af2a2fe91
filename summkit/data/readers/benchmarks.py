"""Readers of the benchmarks' files, as their authors distribute them."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from summkit.data.parts import SourceFile, local_file, read_files
from summkit.data.readers.base import SPLITS, WHOLE_FILE, Holdout, LayoutReader, Reader
from summkit.documents.example import Example
from summkit.documents.opening import read_text
from summkit.documents.tables.fields import Fields
from summkit.documents.tables.json_tables import json_lines
from summkit.documents.tables.lines import read_lines
from summkit.documents.tables.reading import examples_in
from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import parse_json
from summkit.runtime.packages import MissingPackageError, require_packages

_CNNDM_LISTS = {"train": "all_train.txt", "validation": "all_val.txt", "test": "all_test.txt"}
_XSUM_SPLITS = "XSum-TRAINING-DEV-TEST-SPLIT-90-5-5.json"
_PATENT_FOLDERS = {"train": "train", "validation": "val", "test": "test"}
_PAPER_FILES = {"train": "train.txt", "validation": "val.txt", "test": "test.txt"}
_TIFU_DOCUMENT = "selftext_without_tldr"


@Reader.register("cnndm")
class CnnDailyMailReader(LayoutReader):
    """CNN/DailyMail's .story files (Hermann et al. 2015), with the URL lists of See et al. (2017) for splits."""

    layout = "cnn/stories/, dailymail/stories/ and url_lists/all_{train,val,test}.txt"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(path.glob("*/stories/*.story"))

    def splits(self) -> list[str]:
        return [split for split, name in _CNNDM_LISTS.items() if (self.path / "url_lists" / name).is_file()]

    def files(self) -> Iterable[Path]:
        return sorted([*self.path.glob("url_lists/all_*.txt"), *self.path.glob("*/stories/*.story")])

    def read(self, split: str) -> Iterator[Example]:
        stories = {file.stem: file for file in self.path.glob("*/stories/*.story")}
        urls = read_text(self.path / "url_lists" / _CNNDM_LISTS[split]).split()
        names = [hashlib.sha1(url.encode()).hexdigest() for url in urls]
        if absent := sum(name not in stories for name in names):
            console.warn(f"{absent:,} of the {len(names):,} stories in {_CNNDM_LISTS[split]} are not in {self.path}.")
        for name in filter(stories.__contains__, names):
            story = read_text(stories[name], self.encoding)
            article, *highlights = re.split(r"^@highlight\s*$", story, flags=re.MULTILINE)
            yield Example(name, article.strip(), ("\n".join(" ".join(text.split()) for text in highlights),))


@Reader.register("xsum")
class XSumReader(LayoutReader):
    """XSum's .summary files (Narayan et al. 2018), split by the authors' JSON file, or 90/5/5 without it."""

    layout = f"bbc-summary-data/ with .summary files, and {_XSUM_SPLITS}"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(_xsum_files(path))

    def splits(self) -> list[str]:
        return list(SPLITS)

    def files(self) -> Iterable[Path]:
        return sorted([*_xsum_files(self.path), *self.path.glob(_XSUM_SPLITS)])

    def read(self, split: str) -> Iterator[Example]:
        articles = {file.stem: file for file in sorted(_xsum_files(self.path))}
        if not (self.path / _XSUM_SPLITS).is_file():
            console.warn(f"{self.path} lacks {_XSUM_SPLITS}, so this {split} split is not the official one.")
            rows, shares = lambda: map(self._parse, articles.values()), {"validation": 0.05, "test": 0.05}
            return Holdout(rows, shares, limit=self.sample_limit, most=None).read(split)
        try:
            names = parse_json(read_text(self.path / _XSUM_SPLITS))[split]
        except (ValueError, KeyError) as error:
            raise SummkitError(f"{self.path / _XSUM_SPLITS} has no readable list of {split} ids.") from error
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


def _xsum_files(path: Path) -> Iterator[Path]:
    yield from path.glob("bbc-summary-data/*.summary")
    yield from path.glob("*.summary")


@Reader.register("bigpatent")
class BigPatentReader(LayoutReader):
    """BigPatent's folders (Sharma et al. 2019): train, val and test, each with a folder for each CPC section."""

    layout = "train/, val/ and test/, each with folders such as a/ of .gz files"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        return any(_patent_files(path, split) for split in _PATENT_FOLDERS)

    def splits(self) -> list[str]:
        return [split for split in _PATENT_FOLDERS if _patent_files(self.path, split)]

    def files(self) -> Iterable[Path]:
        return [file for split in _PATENT_FOLDERS for file in _patent_files(self.path, split)]

    def read(self, split: str) -> Iterator[Example]:
        return read_files(self._files_in_parts(split))

    def _files_in_parts(self, split: str) -> list[SourceFile]:
        fields = Fields("description", "abstract", "publication_number")
        return [local_file(path, fields, self.encoding, json_lines) for path in _patent_files(self.path, split)]


def _patent_files(path: Path, split: str) -> list[Path]:
    return sorted(path.glob(f"{_PATENT_FOLDERS[split]}/?/[!.]*.gz"))


@Reader.register("scientific_papers")
class ScientificPapersReader(LayoutReader):
    """The arXiv and PubMed files (Cohan et al. 2018): train.txt, val.txt and test.txt, already in sentences."""

    layout = "train.txt, val.txt and test.txt, each line an object with article_text and abstract_text"

    @classmethod
    def recognises(cls, path: Path) -> bool:
        for file in (path / name for name in _PAPER_FILES.values()):
            if file.is_file():
                with file.open("rb") as stream:
                    return b'"article_text"' in stream.read(100_000)
        return False

    def splits(self) -> list[str]:
        return [split for split, name in _PAPER_FILES.items() if (self.path / name).is_file()]

    def files(self) -> Iterable[Path]:
        return [self.path / _PAPER_FILES[split] for split in self.splits()]

    def read(self, split: str) -> Iterator[Example]:
        fields = Fields("article_text", "abstract_text", "article_id")
        for paper in examples_in(json_lines(self.path / _PAPER_FILES[split], fields, self.encoding), fields):
            # Its list of "references" is the sentences of one abstract.
            abstract = "\n".join(re.sub("</?S>", "", sentence).strip() for sentence in paper.references)
            yield Example(paper.id, paper.document, (abstract,))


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


@Reader.register("reddit_tifu")
class RedditTifuReader(LayoutReader):
    """Reddit TIFU's JSON file (Kim et al. 2019), split 80/10/10. Summaries are TL;DRs (long) or titles (short)."""

    layout = f"the authors' JSON file, each line a post with {_TIFU_DOCUMENT}"

    def __init__(self, *, version: Literal["long", "short"] = "long", split_seed: int = 0, **source: Any) -> None:
        super().__init__(**source)
        self.fields = Fields(_TIFU_DOCUMENT, "tldr" if version == "long" else "trimmed_title", "id")
        self.holdout = Holdout(self._posts, {"validation": 0.1, "test": 0.1}, split_seed, self.sample_limit, most=None)
        self.reported = False

    @classmethod
    def recognises(cls, path: Path) -> bool:
        for file in _tifu_files(path)[:1]:
            with file.open("rb") as stream:
                return f'"{_TIFU_DOCUMENT}":'.encode() in stream.read(1_000_000)
        return False

    def splits(self) -> list[str]:
        return list(SPLITS)

    def files(self) -> Iterable[Path]:
        return _tifu_files(self.path)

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


def _tifu_files(path: Path) -> list[Path]:
    return sorted(path.glob("*.json")) if path.is_dir() else [path] * (path.is_file() and path.suffix == ".json")


@Reader.register("aclsum")
class AclSumReader(Reader):
    """250 papers of the ACL Anthology (Takeshita et al. 2024). Needs the extra `quickstart`.

    A row is a paper's body and its abstract. With an `aspect`, it is the paper's abstract, introduction and
    conclusion, and the one-sentence summary of that aspect which the data set's annotators wrote.
    """

    def __init__(self, *, aspect: Literal["challenge", "approach", "outcome"] | None = None, **common: Any) -> None:
        super().__init__(**common)
        self.aspect = aspect

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        try:
            require_packages("aclsum", subject="reading the quickstart's papers")
        except MissingPackageError as error:
            yield str(error)

    def splits(self) -> list[str]:
        return list(SPLITS)

    def fingerprint(self) -> Any:
        return [version("aclsum"), self.aspect] if self.aspect else version("aclsum")

    def read(self, split: str) -> Iterator[Example]:
        from aclsum import ACLSum

        for paper in ACLSum("val" if split == "validation" else split):
            if self.aspect:
                parts = (" ".join(paper.sentences[part]) for part in ("abstract", "introduction", "conclusion"))
                yield Example(paper.id, "\n\n".join(parts), (paper.summaries[self.aspect],))
                continue
            parse = paper.get_fulltext_parse()
            body = "\n\n".join(paragraph["text"] for paragraph in parse["pdf_parse"]["body_text"])
            yield Example(paper.id, body, (parse["abstract"],))

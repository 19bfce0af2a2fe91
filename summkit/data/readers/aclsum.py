"""The papers that the `aclsum` package ships (Takeshita et al. 2024)."""

from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import Any

from summkit.data.readers.base import SPLITS, Reader
from summkit.documents.example import Example
from summkit.runtime.packages import MissingPackageError, require_packages


@Reader.register("aclsum")
class AclSumReader(Reader):
    """250 papers of the ACL Anthology, body to abstract. Needs the extra `quickstart`."""

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        try:
            require_packages("aclsum", subject="reading the quickstart's papers")
        except MissingPackageError as error:
            yield str(error)

    def splits(self) -> list[str]:
        return list(SPLITS)

    def fingerprint(self) -> Any:
        return version("aclsum")

    def read(self, split: str) -> Iterator[Example]:
        from aclsum import ACLSum

        for paper in ACLSum("val" if split == "validation" else split):
            parse = paper.get_fulltext_parse()
            body = "\n\n".join(paragraph["text"] for paragraph in parse["pdf_parse"]["body_text"])
            yield Example(paper.id, body, (parse["abstract"],))

"""The papers that the `aclsum` package ships (Takeshita et al. 2024)."""

import importlib.util
from collections.abc import Iterator, Mapping
from importlib.metadata import version
from typing import Any

from summkit.data.example import Example
from summkit.data.readers.base import SPLITS, Reader


@Reader.register("aclsum")
class AclSumReader(Reader):
    """250 papers of the ACL Anthology, body to abstract. Needs the extra `quickstart`."""

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if importlib.util.find_spec("aclsum") is None:
            yield "the quickstart's papers are not installed. Run: pip install aclsum"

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

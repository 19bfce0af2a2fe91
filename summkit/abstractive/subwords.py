"""Text as a backbone's tokens."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.summarizer.writing.writer import LONGEST_TOKEN
from summkit.text import Language
from summkit.text.languages.english import ENGLISH
from summkit.text.rules.facts import is_fact
from summkit.text.tokens import is_closed

_SENTINEL = re.compile(r" ?<extra_id_\d+>")


class Subwords(Featurizer):
    """The first tokens of a document and of its first reference, and how many of their words those cover."""

    name = "subwords"

    def __init__(self, tokenizer: Mapping[str, Any], prefix: str, max_source: int, max_target: int) -> None:
        self.serialized = json.dumps({**tokenizer, "truncation": None, "padding": None})
        self.unknown_token: str | None = tokenizer["model"].get("unk_token")
        self.unknown_id: int | None = tokenizer["model"].get("unk_id")
        self.prefix = prefix
        self.max_source = max_source
        self.max_target = max_target
        self._load()

    def _load(self) -> None:
        self.tokenizer = Tokenizer.from_str(self.serialized)
        self.tokenizer.encode_special_tokens = True  # "</s>" in a document is text.

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "tokenizer"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._load()

    def settings(self) -> Any:
        return [hashlib.sha256(self.serialized.encode()).hexdigest(), self.prefix, self.max_source, self.max_target]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        for document in shard.documents:
            yield self.source(document.text, document.language) | self.target(
                next(iter(document.references), ""), document.language
            )

    def source(self, text: str, language: Language = ENGLISH) -> Features:
        return dict(
            zip(("source_ids", "source_words"), self._encode(text, self.prefix, self.max_source, language), strict=True)
        )

    def target(self, text: str, language: Language = ENGLISH) -> Features:
        return dict(zip(("target_ids", "target_words"), self._encode(text, "", self.max_target, language), strict=True))

    @property
    def room(self) -> int:
        """The tokens of a source that are left for its text."""
        return self.max_source - len(self.source("")["source_ids"])

    def unknown(self, ids: np.ndarray) -> int:
        """How many of the tokens stand for text that the tokenizer has no token for."""
        unknown = self.tokenizer.token_to_id(self.unknown_token) if self.unknown_token else self.unknown_id
        return int(np.sum(ids == unknown))

    def absent_facts(self, ids: np.ndarray) -> np.ndarray:
        """The tokens that are, or begin, a name or a number that a source of these ids lacks."""
        present = {each.strip().lower() for each in self.tokenizer.decode_batch(ids[:, None].tolist())}
        return np.array(
            [id for word, each in self._fact_tokens.items() if word not in present for id in each], np.int64
        )

    @cached_property
    def _fact_tokens(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for id, word in enumerate(self.tokenizer.decode_batch([[id] for id in range(self.tokenizer.get_vocab_size())])):
            if is_fact(word):
                found.setdefault(word.strip().lower(), []).append(id)
        return found

    def count(self, sentence: str) -> int:
        """A sentence's tokens inside a source. It stops counting soon after they pass the source's limit."""
        head = " ".join(["", *sentence.split()[: self.max_source]])[: self.max_source * LONGEST_TOKEN]
        return len(self.tokenizer.encode(head, add_special_tokens=False))

    def sentences(self, ids: np.ndarray) -> list[np.ndarray]:
        """The ids, cut after each token that ends on a stop. An abbreviation cuts too."""
        tokens = map(self.tokenizer.id_to_token, ids[:-2].tolist())
        return np.split(ids, [place + 1 for place, token in enumerate(tokens) if is_closed(token or "")])

    def _encode(self, text: str, prefix: str, limit: int, language: Language) -> tuple[np.ndarray, np.ndarray]:
        """The ids with the special tokens around them; and the words that they cover, and that there are."""
        words = text.replace("\ufeff", "").split()
        # Joined by single spaces, so that the way in which a text is wrapped changes nothing.
        head = " ".join([*prefix.split(), *words[:limit]])[: limit * LONGEST_TOKEN]
        encoding = self.tokenizer.encode(head, add_special_tokens=False)
        room, covered = limit - self.tokenizer.num_special_tokens_to_add(False), language.count_words(head)
        if len(encoding) > room:
            read = head[: encoding.offsets[room][0] + 1]
            covered = language.count_words(read) - (not read.endswith(" "))
            encoding.truncate(room)
        ids, total = self.tokenizer.post_process(encoding).ids, language.count_words(" ".join(words))
        return np.array(ids, dtype=np.int32), np.array([max(covered - len(prefix.split()), 0), total], dtype=np.int32)

    def decode(self, ids: list[int]) -> str:
        """PEGASUS writes a line break as <n>, and mT5's tokenizer takes its sentinels for ordinary tokens."""
        return _SENTINEL.sub("", self.tokenizer.decode(ids, skip_special_tokens=True)).replace("<n>", "\n").strip()

"""Text as a backbone's tokens."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Shard
from summkit.summarizer.narrowing import passages
from summkit.summarizer.writing.sources import SourceSelector
from summkit.summarizer.writing.writer import LONGEST_TOKEN
from summkit.text import Candidates, Language
from summkit.text.languages.english import ENGLISH
from summkit.text.rules.facts import is_fact
from summkit.text.tokens import is_closed

_FULL = 0.8  # The rest of a window is left for the last sentence and for the speakers' names.


class Subwords(Featurizer):
    """The first tokens of a document and of its first reference, and how many of their words those cover.

    A target ends with the token `end`, if one is given for a tokenizer that adds none itself. If it
    `reads_focus`, a source opens with the document's focus, which takes at most half of the window.
    """

    name = "subwords"
    reads_focus = False

    def __init__(
        self, tokenizer: Mapping[str, Any], prefix: str, max_source: int, max_target: int, end: int | None = None
    ) -> None:
        self._load(tokenizer)
        self.prefix, self.max_source, self.max_target = prefix, max_source, max_target
        self.ending = [] if end is None or end in self._cut("target", "", max_target)[0] else [end]

    def _load(self, tokenizer: Mapping[str, Any]) -> None:
        serialized = json.dumps({**tokenizer, "truncation": None, "padding": None})
        self.digest = hashlib.sha256(serialized.encode()).hexdigest()
        self.tokenizer = Tokenizer.from_str(serialized)
        self.tokenizer.encode_special_tokens = True  # "</s>" in a document is text.
        unknown = tokenizer["model"].get("unk_token")
        self.unknown_id = self.tokenizer.token_to_id(unknown) if unknown else tokenizer["model"].get("unk_id")

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.tokenizer.encode_special_tokens = True  # Pickling loses it.

    def settings(self) -> Any:
        return [self.digest, self.prefix, self.max_source, self.max_target, self.reads_focus, *self.ending]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        return map(self.pair, shard.documents)

    def pair(self, document: Candidates) -> Features:
        """Return the features of the document's prose and of its first reference."""
        source = self.source(document.as_prose().text, document.language, document.request.focus)
        return source | self.target(next(iter(document.references), ""), document.language)

    def source(self, text: str, language: Language = ENGLISH, focus: str | None = None) -> Features:
        question = f"Question: {asked} Text:" if (asked := self.focus_read(focus)) else ""
        return self._encode("source", text, f"{self.prefix} {question}", self.max_source, language)

    def focus_read(self, focus: str | None) -> str:
        """Return as much of the focus as the backbone is given."""
        if not (focus and self.reads_focus):
            return ""
        return focus[: self._cut("source", focus, self.max_source // 2)[1]]

    def target(self, text: str, language: Language = ENGLISH) -> Features:
        return self._encode("target", text, "", self.max_target, language)

    def refill(self, row: Features, document: Candidates, selector: SourceSelector) -> tuple[Features, Sequence[str]]:
        """If the row's source was cut, put the extractor's best sentences in its place. Its warnings come second."""
        read, words = row["source_words"].tolist()
        if read == words:
            return row, []
        chosen, warnings = selector.window(document, read, self.room(document.request.focus), self.count)
        source = self.source(" ".join(chosen), document.language, document.request.focus)
        return row | source | {"source_words": np.array([source["source_words"][0], words], np.int32)}, warnings

    def room(self, focus: str | None = None) -> int:
        """Count the tokens of a source that are left for its text."""
        return self.max_source - len(self.source("", focus=focus)["source_ids"])

    def fill(self, weighed: Candidates) -> Candidates:
        """Keep the most relevant sentences that fit beside their focus, even if some are hardly relevant."""
        room = self.room(weighed.request.focus)
        return passages(weighed, int(_FULL * room), room, self.count)

    def absent_facts(self, ids: np.ndarray) -> np.ndarray:
        """Return the tokens that are, or begin, a name or a number that a source of these ids lacks."""
        present = {each.strip().lower() for each in self._texts(ids[:, None].tolist())}
        return np.array([id for id, word in self._fact_tokens.items() if word not in present], np.int64)

    @cached_property
    def _fact_tokens(self) -> dict[int, str]:
        words = self._texts([[id] for id in range(self._vocabulary_size())])
        return {id: word.strip().lower() for id, word in enumerate(words) if is_fact(word)}

    def count(self, sentence: str) -> int:
        """Count a sentence's tokens inside a source. It stops soon after they pass the source's limit."""
        head = " ".join(["", *sentence.split()[: self.max_source]])[: self.max_source * LONGEST_TOKEN]
        return self._count(head)

    def sentences(self, ids: np.ndarray) -> list[np.ndarray]:
        """Cut the ids after each token that ends on a stop. An abbreviation cuts too."""
        tokens = map(self.tokenizer.id_to_token, ids[:-2].tolist())
        return np.split(ids, [place + 1 for place, token in enumerate(tokens) if is_closed(token or "")])

    def _encode(self, side: str, text: str, prefix: str, limit: int, language: Language) -> Features:
        """Return the ids, special tokens included, and two counts of words: those that they cover, and all."""
        words = text.replace("\ufeff", "").split()
        # Joined by single spaces, so that the way in which a text is wrapped changes nothing.
        head = " ".join([*prefix.split(), *words[:limit]])[: limit * LONGEST_TOKEN]
        ending = self.ending if side == "target" else []
        ids, stop = self._cut(side, head, limit - len(ending))
        read = head if stop is None else head[: stop + 1]
        covered = language.count_words(read) - (stop is not None and not read.endswith(" "))
        counts = [max(covered - language.count_words(prefix), 0), language.count_words(" ".join(words))]
        return {f"{side}_ids": np.array(ids + ending, np.int32), f"{side}_words": np.array(counts, np.int32)}

    def decode(self, ids: list[int]) -> str:
        text = self._texts([ids])[0]
        # PEGASUS writes a line break as <n>, and mT5's tokenizer takes its sentinels for ordinary tokens.
        return re.sub(r" ?<extra_id_\d+>", "", text).replace("<n>", "\n").strip()

    def _cut(self, side: str, text: str, limit: int) -> tuple[list[int], int | None]:
        """Return at most `limit` ids, and the place in the text of the first token that is left out, if one is."""
        encoding, stop = self.tokenizer.encode(text, add_special_tokens=False), None
        if len(encoding) > (room := limit - self.tokenizer.num_special_tokens_to_add(False)):
            stop = encoding.offsets[room][0]
            encoding.truncate(room)
        return self.tokenizer.post_process(encoding).ids, stop

    def _count(self, text: str) -> int:
        return len(self.tokenizer.encode(text, add_special_tokens=False))

    def _texts(self, sequences: list[list[int]]) -> list[str]:
        return [self.tokenizer.decode(ids, skip_special_tokens=True) for ids in sequences]

    def _vocabulary_size(self) -> int:
        return self.tokenizer.get_vocab_size()

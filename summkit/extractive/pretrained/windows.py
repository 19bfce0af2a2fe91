"""A document as the windows of tokens that an encoder reads, and each sentence's mean state in those."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor
from torch.nn import functional

from summkit.data.featurizer import Features, Featurizer
from summkit.data.shard import Sentences, Shard
from summkit.extractive.pretrained.network import choose_attention
from summkit.runtime.devices.collating import collated, padded, padded_batches
from summkit.runtime.devices.row_sums import RowSums
from summkit.text import Candidates

# Tokens encoded at once: few enough for a processor's cache, or enough to keep a GPU busy.
_CPU_TOKENS, _GPU_TOKENS = 2048, 32_768


@dataclass(frozen=True)
class Window:
    """The tokens of one pass. The sentences lie end to end, between an `opening` and a `closing` of other tokens."""

    sentences: list[list[int]]
    opening: Sequence[int] = ()
    closing: Sequence[int] = ()
    second_from: int | None = None
    """Where the second segment begins, for an encoder that tells a question from its text."""

    @property
    def ids(self) -> list[int]:
        return [*self.opening, *chain(*self.sentences), *self.closing]


@dataclass
class Windows(Featurizer):
    """Gives the first sentences as windows of at most `size` of a checkpoint's tokens."""

    name = "windows"
    tokenizer: str
    max_sentences: int
    size: int

    def settings(self) -> Any:
        return [type(self).__name__, vars(self) | {"tokenizer": hashlib.sha256(self.tokenizer.encode()).hexdigest()}]

    @abstractmethod
    def of(self, document: Candidates, tokenizer: Tokenizer) -> list[Window]:
        """Return the document's windows, which between them have each sentence once, in order."""

    def __call__(self, shard: Shard) -> Iterator[Features]:
        tokenizer = Tokenizer.from_str(self.tokenizer)
        tokenizer.encode_special_tokens = True  # "[SEP]" in a document is text.
        tokenizer.no_padding()
        for document in shard.documents:
            windows = self.of(document, tokenizer)
            ids = [each.ids for each in windows]
            columns = {
                "window_ids": list(chain(*ids)),
                "window_lengths": list(map(len, ids)),
                "window_seconds": [each.second_from or self.size for each in windows],
                "window_openings": [len(each.opening) for each in windows],
                "window_texts": [sum(map(len, each.sentences)) for each in windows],
                "window_sentence_lengths": [len(sentence) for each in windows for sentence in each.sentences],
            }
            yield {name: np.array(values, np.int32) for name, values in columns.items()}


class SentenceWindows(Windows):
    """Gives each sentence a window of its own. The special tokens count as the sentence's, as in Sentence-BERT."""

    def of(self, document: Candidates, tokenizer: Tokenizer) -> list[Window]:
        tokenizer.enable_truncation(self.size)
        return [
            Window([each.ids or [0]]) for each in tokenizer.encode_batch_fast(document.sentences[: self.max_sentences])
        ]


@dataclass
class DocumentWindows(Windows):
    """Fills each window with whole sentences, after the focus if it `reads_focus`. Each has half a window at most."""

    reads_focus: bool

    def of(self, document: Candidates, tokenizer: Tokenizer) -> list[Window]:
        focus = document.request.focus if self.reads_focus else None
        tokenizer.enable_truncation((self.size - tokenizer.num_special_tokens_to_add(True)) // 2)
        # A tokenizer such as RoBERTa's has other tokens for a word that follows a space.
        texts = [
            " ".join(["", *each.split()]) for each in document.spoken(range(len(document.spans))[: self.max_sentences])
        ]
        sentences = tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        # The tokenizer's own template, around a stand-in for the sentences.
        parts = [tokenizer.encode(each, add_special_tokens=False) for each in ([focus, "a"] if focus else ["a"])]
        parts[-1].truncate(1)
        tokenizer.no_truncation()
        frame = tokenizer.post_process(parts[0], parts[1] if focus else None)
        place = max(index for index, is_special in enumerate(frame.special_tokens_mask) if not is_special)
        opening, closing = frame.ids[:place], frame.ids[place + 1 :]

        groups, left = list[list[list[int]]](), 0
        for ids in (each.ids or [0] for each in sentences):
            if len(ids) > left:
                groups.append([])
                left = self.size - len(opening) - len(closing)
            groups[-1].append(ids)
            left -= len(ids)
        return [Window(each, opening, closing, place if frame.type_ids[place] else None) for each in groups]


def mean_states(network: Any, rows: Sequence[Features]) -> Tensor:
    """Return the sentences' vectors (sentences, width), each scaled to a mean square of one."""
    config, device = network.config, network.device
    budget, padding = _CPU_TOKENS if device.type == "cpu" else _GPU_TOKENS, getattr(config, "pad_token_id", 0) or 0
    groups, sums = collated(_padded_windows, rows, device, padding, budget)
    states = []
    choose_attention(network)
    for ids, mask, segments in groups:
        more = {"token_type_ids": segments} if getattr(config, "type_vocab_size", 0) > 1 else {}
        states.append(network(input_ids=ids, attention_mask=mask, **more)[0].flatten(0, 1).float())
    return functional.normalize(sums(torch.cat(states))) * states[0].shape[1] ** 0.5


def _padded_windows(
    rows: Sequence[Features], padding: int, budget: int
) -> tuple[list[tuple[Tensor, Tensor, Tensor]], RowSums]:
    """Return the ids, mask and segments of each group of windows of like length, and the sums of their sentences."""
    ids, lengths, seconds, openings, texts, sentence_lengths = (
        np.concatenate([row[f"window_{name}"] for row in rows])
        for name in ("ids", "lengths", "seconds", "openings", "texts", "sentence_lengths")
    )
    windows, starts, groups, size = Sentences(ids, lengths).lists(), np.zeros(len(lengths), int), [], 0
    for group in padded_batches(lengths.tolist(), budget):
        table, mask = padded([windows[index] for index in group], padding)
        segments = torch.arange(table.shape[1]) >= torch.from_numpy(seconds[group])[:, None]
        groups.append((table, mask.long(), segments.long()))
        starts[group] = size + table.shape[1] * np.arange(len(group))
        size += table.numel()
    places = np.concatenate(
        [np.arange(first, first + count) for first, count in zip(starts + openings, texts, strict=True)]
    )
    return groups, RowSums.of(places, sentence_lengths, size, trained=True)

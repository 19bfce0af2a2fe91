"""TAE-TR as one would first write it in PyTorch, on the weights of a summkit model.

The topic model and the fusion are summkit's own modules, which are ordinary dense layers.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence, pad_sequence, unpack_sequence

from summkit.data.featurizer import Features
from summkit.topics import Topics


class PlainExtractor:
    def __init__(self, model: Any) -> None:
        self.model = model
        self.device = model.hardware.device
        (forward,), (backward,) = model.document_encoder.forwards, model.document_encoder.backwards
        self.lstm = nn.LSTM(forward.input_size, forward.hidden_size, bidirectional=True, device=self.device)
        for source, suffix in ((forward, ""), (backward, "_reverse")):
            for name, parameter in source.named_parameters():
                setattr(self.lstm, name + suffix, parameter)

    def sentence_vectors(self, row: Features) -> Tensor:
        """A padded `Conv1d` over one document's sentences."""
        model, encoder = self.model, self.model.sentence_encoder
        lengths = torch.tensor(row["sentence_lengths"], device=self.device)[:, None]
        ids = np.zeros((len(lengths), max(row["sentence_lengths"].max(), encoder.convolution.widest)), dtype=np.int64)
        ids[np.arange(ids.shape[1]) < row["sentence_lengths"][:, None]] = row["word_ids"]
        words = model.dropout(model.embedding(torch.from_numpy(ids).to(self.device)))
        parts = [encoder.project_mean(words.sum(1) / lengths).relu()]
        for convolution in encoder.convolution.convolutions:
            responses = convolution(words.transpose(1, 2)).relu()
            last = (lengths - convolution.kernel_size[0]).clamp(min=0)
            inside = torch.arange(responses.shape[2], device=self.device) <= last
            parts.append((responses * inside[:, None]).max(2).values)
        return model.dropout(encoder.merge(torch.cat(parts, dim=1)).relu())

    def encode(self, rows: Sequence[Features], mixtures: Tensor) -> list[Tensor]:
        packed = pack_sequence([self.sentence_vectors(row) for row in rows], enforce_sorted=False)
        documents = unpack_sequence(self.lstm(packed)[0])
        states = self.model.dropout(pad_sequence(documents, batch_first=True))
        fused = self.model.fusion(states, Topics(mixtures, torch.empty(0)), None)
        return [each[: len(document)] for each, document in zip(fused, documents, strict=True)]

    def supervised_loss(self, rows: Sequence[Features]) -> Tensor:
        """A whole batch at once after the convolutions, with teacher forcing."""
        pointer, topics = self.model.extractor, self.model.topic_model.read(rows, self.device)
        reader = pointer.reader
        documents = [torch.cat([each, reader.stop[None]]) for each in self.encode(rows, topics.topics.mixture)]
        picks = [row["labels"][: pointer.max_picks].tolist() for row in rows]
        inputs = [torch.cat([reader.start[None], each[own]]) for each, own in zip(documents, picks, strict=True)]
        vectors, queries = pad_sequence(documents, True), reader.lstm(pad_sequence(inputs, True))[0]
        present = np.arange(vectors.shape[1]) < np.array([len(each) for each in documents])[:, None, None]
        allowed, targets = present.repeat(queries.shape[1], 1), np.full(queries.shape[:2], -100)
        for row, (document, own) in enumerate(zip(documents, picks, strict=True)):
            targets[row, : len(own) + 1] = [*own, len(document) - 1]
            allowed[row, 0, len(document) - 1] = False
            allowed[row, pointer.max_picks :, : len(document) - 1] = False
            for step, pick in enumerate(own):
                allowed[row, step + 1 :, pick] = False
        present, allowed, targets = (torch.from_numpy(each).to(self.device) for each in (present, allowed, targets))
        keys = reader.attention.key(vectors)
        queries = queries + scores(reader.attention, keys, queries).masked_fill(~present, -1e9).softmax(-1) @ keys
        logits = scores(pointer.attention, pointer.attention.key(vectors), queries).masked_fill(~allowed, -1e9)
        return functional.cross_entropy(logits.flatten(0, 1), targets.flatten()) + topic_loss(topics)

    def point(self, states: Tensor, picks: list[int]) -> Iterator[Tensor]:
        """One document's distribution at each step, with stop last. The caller appends each pick to `picks`."""
        pointer = self.model.extractor
        keys = pointer.attention.key(torch.cat([states, pointer.reader.stop[None]]))
        for query in read(pointer.reader, states, picks):
            banned = range(len(states)) if len(picks) == pointer.max_picks else picks or [len(states)]
            logits = scores(pointer.attention, keys, query)[0]
            yield logits.index_fill(0, torch.tensor(banned, device=self.device), -1e9).log_softmax(0)

    @torch.no_grad()
    def extract(self, row: Features) -> list[int]:
        """Greedy picks, for as long as going on is likelier than having stopped."""
        topic_model = self.model.topic_model
        mean, _ = topic_model.posterior(topic_model.bags.collate([row], self.device))
        (states,) = self.encode([row], topic_model.to_mixture(mean).softmax(1))
        picks: list[int] = []
        going_on = 1.0
        for log_probs in self.point(states, picks):
            going_on *= 1 - float(log_probs[-1].exp())
            if going_on <= 0.5:
                break
            picks.append(int(log_probs[:-1].argmax()))
        return sorted(picks)


def scores(attention: Any, keys: Tensor, queries: Tensor) -> Tensor:
    return attention.v(torch.tanh(keys[..., None, :, :] + attention.query(queries)[..., None, :]))[..., 0]


def read(reader: Any, states: Tensor, picks: list[int]) -> Iterator[Tensor]:
    """The LSTM's output with its glimpse, before each pick and after the last."""
    keys = reader.attention.key(torch.cat([states, reader.stop[None]]))
    output, state = reader.lstm(reader.start[None])
    yield output + scores(reader.attention, keys, output).softmax(-1) @ keys
    for pick in picks:
        output, state = reader.lstm(states[pick][None], state)
        yield output + scores(reader.attention, keys, output).softmax(-1) @ keys


def topic_loss(topics: Any) -> Tensor:
    term = topics.terms(1.0)["topic"]
    return term.total / term.count

from dataclasses import replace

import numpy as np
import pytest
import torch
from torch import nn
from torch.nn import functional

from summkit.extractive import sentence_encoders
from summkit.extractive.document_encoders import BiLstm
from summkit.extractive.sentence_batch import SentenceBatch
from summkit.extractive.sentence_encoders import ConvolutionalEncoder, ConvolutionalMeanEncoder

CPU = torch.device("cpu")
SENTENCES = [[3], [4, 5], [2, 2, 2, 2, 2, 2], [9, 1, 7], [5, 6, 7, 8, 9, 2, 3, 4, 1, 6, 6, 2], [8, 3, 8, 4]]


def encode(encoder, embedding):
    row = {"word_ids": np.concatenate(SENTENCES), "sentence_lengths": np.array(list(map(len, SENTENCES)))}
    batch = SentenceBatch.collate([row], CPU)
    return encoder(embedding(batch.words), batch)


def convolve_alone(encoder, vectors):
    """torch's own Conv1d on one sentence."""
    parts = []
    for layer in encoder.convolution.convolutions:
        padded = functional.pad(vectors.T, (0, max(0, layer.kernel_size[0] - len(vectors))))
        parts.append(layer(padded).relu().amax(1))
    return torch.cat(parts)


@pytest.mark.parametrize("windows", [1, 14, 4096])
def test_the_convolution_and_its_gradients_equal_conv1d(windows, monkeypatch):
    monkeypatch.setattr(sentence_encoders, "_CPU_WINDOWS", windows)
    torch.manual_seed(0)
    embedding, encoder = nn.Embedding(12, 6, padding_idx=0), ConvolutionalEncoder(6, filters=17)
    fast = encode(encoder, embedding)
    plain = torch.stack([convolve_alone(encoder, embedding(torch.tensor(words))) for words in SENTENCES])
    torch.testing.assert_close(fast, plain)

    parameters, direction = [embedding.weight, *encoder.parameters()], torch.randn_like(plain)
    torch.testing.assert_close(*(torch.autograd.grad(output, parameters, direction) for output in (fast, plain)))


def test_equation_1_and_the_merge():
    torch.manual_seed(0)
    embedding, encoder = (
        nn.Embedding(12, 6, padding_idx=0),
        ConvolutionalMeanEncoder(6, filters=4, mean_size=5, output_size=7),
    )
    for words, result in zip(SENTENCES, encode(encoder, embedding), strict=True):
        vectors = embedding(torch.tensor(words))
        overall = (encoder.project_mean.weight @ (vectors.sum(0) / len(words))).relu()
        torch.testing.assert_close(
            result, (encoder.merge.weight @ torch.cat([overall, convolve_alone(encoder, vectors)])).relu()
        )


def test_a_batch_whose_lengths_a_plugin_changed_no_longer_follows_its_rows():
    batch = SentenceBatch.collate([{"word_ids": np.arange(5), "sentence_lengths": np.array([2, 3])}], CPU)
    assert batch.starts.tolist() == [0, 2]
    assert replace(batch, lengths=np.array([4, 1])).starts.tolist() == [0, 4]


def test_the_bilstm_equals_torchs_on_each_document_alone():
    torch.manual_seed(0)
    ours, theirs = BiLstm(5, hidden_size=4, layers=2), nn.LSTM(5, 4, num_layers=2, bidirectional=True)
    for layer in range(2):
        for suffix, lstm in (("", ours.forwards[layer]), ("_reverse", ours.backwards[layer])):
            for name, weights in lstm.named_parameters():
                getattr(theirs, f"{name[:-1]}{layer}{suffix}").data = weights.data
    sizes = torch.tensor([3, 1, 6])
    sentences = torch.randn(3, 6, 5)
    states = ours(sentences, torch.arange(6) < sizes[:, None])
    for row, size in enumerate(sizes):
        torch.testing.assert_close(states[row, :size], theirs(sentences[row, :size])[0])

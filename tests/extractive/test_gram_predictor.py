"""The predictor's tables and its quick sums, against plain indexing."""

import random

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.extractive import gram_predictor
from summkit.runtime.devices.row_sums import RowSums
from summkit.testing.planted import THEMES
from summkit.text import Candidates
from tests.helpers import tiny_setup


@settings(max_examples=25)
@given(st.lists(st.lists(st.integers(0, 5), max_size=4), min_size=1, max_size=6))
def test_row_sums_and_their_gradient(bags):
    table, weights = torch.randn(7, 3, requires_grad=True), torch.randn(len(bags), 3)
    sources = np.array([row for bag in bags for row in bag], dtype=np.int64)
    ours = RowSums.of(sources, np.array(list(map(len, bags))), 7, trained=True)(table)
    theirs = torch.stack([table[bag].sum(0) for bag in bags])
    torch.testing.assert_close(
        *([each, *torch.autograd.grad((each * weights).sum(), table)] for each in (ours, theirs))
    )


def test_thinning_a_long_documents_absent_bigrams_keeps_the_loss_and_its_gradient(planted, monkeypatch):
    model = tiny_setup(planted, {"model.reranker": "expected_rouge", "model.max_sentences": 900}).model
    generator, words = random.Random(0), [word for each in THEMES.values() for word in each]
    sentences = [" ".join(generator.choices(words, k=6)) + "." for _ in range(300)]
    document = Candidates.split(sentences, model.splitter, [" ".join(sentences[:3])])
    rows, results = featurize(Shard.tokenize([document]), model.featurizers()), []
    for most in (10_000, 200):
        monkeypatch.setattr(gram_predictor, "_ABSENT_BIGRAMS", most)
        bigrams = gram_predictor.gram_tables(rows, trained=True).orders[1]
        loss = model.supervised_terms(rows, 0)["bigrams"].total
        results.append((bigrams, loss.item(), *torch.autograd.grad(loss, model.reranker.predictor.bigram.weight)))
    (whole, loss, gradient), (thinned, estimate, estimated_gradient) = results
    assert len(thinned.found) < 0.4 * len(whole.found) and thinned.found.sum() == whole.found.sum() > 10
    assert estimate == pytest.approx(loss, rel=0.05)
    assert (estimated_gradient - gradient).norm() < 0.15 * gradient.norm()
    assert len(gram_predictor.gram_tables(rows, trained=False).orders[1].found) == len(whole.found)


def test_with_a_prior_it_starts_from_the_counts_that_the_default_method_expects(planted):
    model = tiny_setup(planted, {"model.reranker": {"type": "expected_rouge", "prior": True}}).model
    torch.nn.init.constant_(model.reranker.length.bias, np.log(5))
    for weights in model.reranker.predictor.curves.parameters():
        torch.nn.init.zeros_(weights)
    document = Candidates.split(["tide tide dock.", "tide pier."], model.splitter, ["tide"])
    encoded = model.encode(featurize(Shard.tokenize([document]), model.featurizers()))
    tables, (logits, _), _ = model.reranker._predict(encoded, encoded.rows)
    second = (1 + 1 / 28) ** -0.5
    expected = sorted(5 * count / (3 + 2 * second) for count in (2 + second, 1, second))
    assert sorted(logits[tables.orders[0].copies == 0].exp().tolist()) == pytest.approx(expected, rel=1e-4)

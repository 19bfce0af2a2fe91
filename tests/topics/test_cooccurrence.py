import math

import numpy as np
import pytest
import torch

from summkit.summarizer.models.assets import Assets
from summkit.topics.variational import Cooccurrence, GaussianSoftmax, _shared_bits, _shared_bits_by_product

# Words 0 and 1 mostly meet, 2 meets neither, 3 and 4 are everywhere, and 5 is nowhere.
DOCUMENTS = [{0, 1, 3, 4}, {0, 1, 3, 4}, {0, 3, 4}, {2, 3, 4}, {3, 4}]
ROWS = [{"bag_words": np.array(sorted(words))} for words in DOCUMENTS]


def npmi(first, second):
    a, b, both = (sum(want <= words for words in DOCUMENTS) / 5 for want in ({first}, {second}, {first, second}))
    if both in (0, 1):
        return both - 1
    return math.log(both / (a * b)) / -math.log(both)


def test_the_reward_is_the_expected_npmi_of_two_different_words():
    torch.manual_seed(0)
    topics, table = torch.randn(3, 6).softmax(1), Cooccurrence(6)
    assert table(topics) == 0
    table.count(ROWS)
    expected = sum(t[i] * t[j] * npmi(i, j) for t in topics.tolist() for i in range(6) for j in range(6) if i != j)
    assert table(topics).item() == pytest.approx(expected / 3, abs=1e-6)


def test_counting_bits_equals_a_product_of_incidences():
    present = np.random.default_rng(0).random((6, 150)) < 0.4
    table = Cooccurrence(6)
    table.count([{"bag_words": np.flatnonzero(column)} for column in present.T])
    for count in (_shared_bits, _shared_bits_by_product):
        assert count(table.present[None])[0].tolist() == (present.astype(int) @ present.T).tolist()


def test_it_counts_only_in_training_and_is_not_stored():
    model, bags = GaussianSoftmax(Assets({"topics": list("abcdef")}), topics=2, coherence_weight=3), torch.ones(1, 6)
    stored = model.state_dict().keys()
    model.cooccurrence.count(ROWS)
    training, validating = model.train()(bags), model.eval()(bags)
    reward = model.cooccurrence(training.topics.topic_words)
    assert reward != 0
    torch.testing.assert_close(training.penalty, validating.penalty - 3 * reward)
    assert model.state_dict().keys() == stored and not any("present" in name for name in stored)

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from summkit.runtime.batching import chunks, training_batches
from summkit.runtime.devices.collating import padded_batches

SIZES = st.lists(st.integers(1, 50), min_size=1, max_size=200)


@given(SIZES, st.integers(1, 9), st.integers(0, 9))
def test_an_epoch_has_every_row_once_in_full_batches(sizes, batch_size, seed):
    batches = training_batches(np.array(sizes), batch_size, [seed])
    assert sorted(np.concatenate(batches)) == list(range(len(sizes)))
    assert len(batches) == -(-len(sizes) // batch_size)
    assert sum(len(batch) != batch_size for batch in batches) <= 1
    assert all(map(np.array_equal, batches, training_batches(np.array(sizes), batch_size, [seed])))


def test_batches_waste_little_and_change_with_the_seed():
    sizes = np.random.default_rng(0).integers(1, 60, 10_000)
    first, second = (training_batches(sizes, 32, [seed]) for seed in (0, 1))
    assert sum(len(batch) * sizes[batch].max() for batch in first) < 1.1 * sizes.sum()
    assert not set(map(frozenset, first)) & set(map(frozenset, second))


@given(SIZES, st.integers(1, 200))
def test_padded_batches_keep_to_the_budget(sizes, budget):
    groups = list(padded_batches(sizes, budget))
    assert sorted(index for group in groups for index in group) == list(range(len(sizes)))
    assert all(len(group) == 1 or len(group) * max(sizes[index] for index in group) <= budget for group in groups)


@given(SIZES, st.integers(1, 200), st.integers(1, 9))
def test_chunks_keep_the_order(sizes, budget, most):
    pieces = list(chunks(sizes, int, budget, most))
    assert [size for piece in pieces for size in piece] == sizes
    assert all(0 < len(piece) <= most and sum(piece[:-1]) < budget for piece in pieces)

from collections import Counter

import numpy as np
import pytest
import torch

from summkit.extractive.encoded import Encoded
from summkit.extractive.extractor import STOP, live_steps, taken
from summkit.extractive.pointer import Critic, Pointer, _ranking

MASK = torch.tensor([[True, True, True, False, False], [True] * 5, [True, False, False, False, False]])


@pytest.fixture
def states():
    torch.manual_seed(0)
    return 3 * torch.randn(3, 5, 6)


@pytest.fixture
def pointer(states):
    return Pointer(6, hidden_size=4, max_picks=3)


def step_by_step(pointer, sentences, actions):
    """The probability of each action for one unpadded document, from the equations."""

    def scores(attention, query):
        return torch.stack(
            [
                attention.v.weight[0] @ torch.tanh(attention.key.weight @ m + attention.query.weight @ query)
                for m in memory
            ]
        )

    reader, lstm = pointer.reader, pointer.reader.lstm
    memory = torch.cat([sentences, reader.stop[None]])
    fed, hidden, cell, result = reader.start, torch.zeros(4), torch.zeros(4), []
    for step, action in enumerate(actions):
        gates = lstm.weight_ih_l0 @ fed + lstm.bias_ih_l0 + lstm.weight_hh_l0 @ hidden + lstm.bias_hh_l0
        write, forget, candidate, output = gates.chunk(4)
        cell = forget.sigmoid() * cell + write.sigmoid() * candidate.tanh()
        hidden = output.sigmoid() * cell.tanh()
        glimpse = scores(reader.attention, hidden).softmax(0) @ (memory @ reader.attention.key.weight.T)
        weights = scores(pointer.attention, hidden + glimpse).exp()
        weights[actions[:step] if step else [STOP]] = 0
        result.append((weights[action] / weights.sum()).item())
        fed = memory[action]
    return result


def test_the_loss_follows_the_equations(pointer, states):
    labels = [[2, 0, STOP], [4, STOP], [0, STOP]]
    padded = torch.tensor([[2, 0, STOP], [4, STOP, STOP], [0, STOP, STOP]])
    chances = [p for row, actions in enumerate(labels) for p in step_by_step(pointer, states[row][MASK[row]], actions)]
    term = pointer.loss(Encoded(states, MASK), padded)
    assert term.count == 7
    assert term.total.item() == pytest.approx(-np.log(chances).sum(), rel=1e-5)


def test_rollouts_are_valid_and_as_frequent_as_their_probabilities(pointer, states):
    extracts = pointer.roll_out(Encoded(states, MASK), rollouts=6000)
    chances = (taken(pointer.log_probs(Encoded(states, MASK), extracts), extracts) * live_steps(extracts)).sum(-1).exp()
    for rows, row_chances, size in zip(extracts.tolist(), chances.tolist(), MASK.sum(1), strict=True):
        chance_of = dict(zip(map(tuple, rows), row_chances, strict=True))
        assert sum(chance_of.values()) == pytest.approx(1, abs=0.01)
        for extract, count in Counter(map(tuple, rows)).items():
            picks = extract[: extract.index(STOP)]
            assert 1 <= len(set(picks)) == len(picks) <= 3
            assert max(picks) < size
            assert count / 6000 == pytest.approx(chance_of[extract], abs=0.02)


def test_a_ranking_lists_every_sentence_with_the_greedy_picks_first(pointer, states):
    for row, ranking in enumerate(pointer.rank(Encoded(states, MASK))):
        sentences = states[row][MASK[row]]
        assert sorted(ranking.order) == list(range(len(sentences)))
        for step in range(min(3, len(sentences))):
            before = list(ranking.order[:step])
            chances = {pick: step_by_step(pointer, sentences, [*before, pick])[-1] for pick in ranking.order[step:]}
            assert ranking.order[step] == max(chances, key=chances.get)


def test_the_learned_length_is_the_median():
    # Stop is the likeliest single action from step 1 on, but only 30% of extracts are that short.
    stop = np.array([1e-9, 0.3, 0.3, 0.3])
    picks = np.log((1 - stop[:, None]) / 10) + np.eye(4, 10) * 0.01
    assert _ranking(picks, np.log(stop)).count == 2  # 70% have two or more, 49% three or more.


def test_the_critic_follows_the_picks_so_far_and_not_the_next(states):
    critic = Critic(6, 4)
    extracts = torch.tensor([[0, 1, 2, STOP], [3, 1, 2, STOP], [0, 1, 4, STOP]])
    base, other_first, other_last = critic(states[1:2], MASK[1:2], extracts[None])[0]
    torch.testing.assert_close(base[:3], other_last[:3])
    assert base[3] != other_last[3]
    assert base[2] != other_first[2]  # Both were just fed sentence 1: only the recurrent state differs.

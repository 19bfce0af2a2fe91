from pathlib import Path

import numpy as np
import pytest
import torch

import summkit
from summkit.extractive.extractor import STOP
from summkit.runtime.errors import SummkitError
from summkit.testing import check_model, write_planted_corpus
from summkit.training.group import Group
from summkit.training.stages import Step
from summkit.training.stages.actor_critic import against_siblings, against_whole_siblings, discounted
from tests.helpers import metrics, tiny_setup


def test_discounted_returns():
    assert discounted(torch.tensor([[1.0, 2.0, 4.0], [3.0, 8.0, 0.0]]), 0.5).tolist() == [[3, 4, 4], [7, 8, 0]]


def test_each_rollout_is_judged_against_the_others_that_got_as_far():
    advantages = torch.tensor([[[1.0, 4.0, 5.0], [2.0, 1.0, 0.0], [6.0, 0.0, 0.0]]])
    assert against_siblings(advantages, advantages != 0).tolist() == [[[-3, 3, 5], [-1.5, -3, 0], [4.5, 0, 0]]]


@pytest.fixture
def stage_and_rows(planted):
    setup = tiny_setup(planted, {"stages.actor_critic.discount": 0.5})
    stage = setup.stages["actor_critic"].eval()
    dataset = setup.corpus.dataset("train", stage.featurizers())
    return stage, [dataset[0], dataset[1]]


def test_the_losses_from_their_definitions(stage_and_rows):
    stage, rows = stage_and_rows
    extracts = torch.tensor([[[2, 0, STOP]], [[1, STOP, STOP]]])
    stage.model.extractor.roll_out = lambda *_: extracts
    stage.reward = lambda row, picks: [[1.0, 2.0, 4.0] if len(picks[0]) == 2 else [3.0, 8.0]]
    terms = {
        name: float(term.total.detach() / term.count) for name, term in stage.terms(rows, Step(Group(), 0)).items()
    }

    encoded = stage.model.encode(rows)
    log_probs = stage.model.extractor.log_probs(encoded, extracts).detach().numpy()
    values = stage.critic(encoded.states, encoded.mask, extracts).detach().numpy()
    steps = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1)]
    returns = np.array([3, 4, 4, 7, 8])
    advantages = (returns - returns.mean()) / returns.std() - [values[row, 0, step] for row, step in steps]
    chosen = [log_probs[row, 0, step, extracts[row, 0, step]] for row, step in steps]
    entropies = [-(np.exp(log_probs[row, 0, step]) * log_probs[row, 0, step]).sum() for row, step in steps]
    assert terms["policy"] == pytest.approx(-(advantages * chosen).mean(), abs=1e-5)
    assert terms["value"] == pytest.approx((advantages**2).mean(), abs=1e-5)
    assert terms["entropy"] == pytest.approx(np.mean(entropies), abs=1e-5)
    assert (terms["reward"], terms["sentences"]) == (9, 1.5)


def test_the_policy_loss_does_not_train_the_critic(stage_and_rows):
    stage, rows = stage_and_rows
    stage.terms(rows, Step(Group(), 0))["policy"].total.backward()
    assert all(parameter.grad is None for parameter in stage.critic.parameters())
    assert stage.model.embedding.weight.grad.any()


def test_rewards_alone_teach_the_planted_task(experiment):
    """No label is ever seen: the extractor must find the cued sentences, and stop after two."""
    stage = {
        "epochs": 7,
        "batch_size": 32,
        "validate_every": 7,
        "patience": None,
        "optimizer.lr": 0.02,
        "rollouts": 4,
    }
    stages = {"topics": None, "supervised": None, "actor_critic": stage | {"discount": 1, "reward.stop_weight": 4}}
    overrides = {"stages": stages, "model": {"topic_model": None, "fusion": "none"}}
    run = summkit.train(experiment, data=write_planted_corpus(Path("data"), train=256), overrides=overrides)
    scores = run.results["scores"]
    assert metrics(run.folder, split="validation")[0]["rouge2"] < 70
    assert scores["lead_3"]["rouge2"] < 60
    assert scores["model"]["rouge2"] > 95
    assert metrics(run.folder, split="train")[-1]["sentences"] == pytest.approx(2, abs=0.2)


def test_without_a_critic_each_extract_is_judged_against_the_others(planted):
    returns = torch.tensor([[[6.0, 2.0, 0.0], [3.0, 0.0, 0.0], [0.0, 0.0, 0.0]]])
    live = torch.tensor([[[True, True, True], [True, True, False], [True, True, False]]])
    assert against_whole_siblings(returns, live).tolist() == [[[4.5, 4.5, 4.5], [0, 0, 0], [-4.5, -4.5, 0]]]
    check_model({"stages.actor_critic": {"critic_size": None, "rollouts": 3, "reward": "summary"}})
    with pytest.raises(SummkitError, match="rollouts must be at least 2"):
        tiny_setup(planted, {"stages.actor_critic.critic_size": None})

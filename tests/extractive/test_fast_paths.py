"""The batched extractor computes what the benchmarks' plain one does."""

import pytest
import torch

from benchmarks.speed.plain_actor_critic import actor_critic_loss
from benchmarks.speed.plain_extractor import PlainExtractor
from summkit.data.featurizer import featurize
from summkit.data.shard import Shard
from summkit.summarizer import Length
from summkit.summarizer.models.archive import Archive
from summkit.training.group import Group
from summkit.training.stages import Step
from tests.helpers import tiny_setup

EXACT = {"model.topic_model.sample": False, "stages.actor_critic": {"sample": False, "entropy_weight": 0.1}}


@pytest.fixture(params=["untrained", "trained"])
def setup(request, planted, trained):
    setup = tiny_setup(planted, EXACT)
    if request.param == "trained":
        setup.model.load_state_dict(Archive(trained.folder / "model").weights())
    return setup


def with_gradients(loss, stage):
    used = list(stage.parameters())
    return [loss, *torch.autograd.grad(loss, used, materialize_grads=True)]


@pytest.mark.parametrize(("name", "instalments"), [("supervised", 0), ("actor_critic", False), ("actor_critic", True)])
def test_losses_and_gradients(setup, name, instalments):
    stage, plain = setup.stages[name], PlainExtractor(setup.model)
    setup.stages["actor_critic"].reward.instalments = instalments
    dataset = setup.corpus.dataset("train", stage.featurizers())
    rows = [dataset[row] for row in range(16)]
    terms = stage.terms(rows, Step(Group(), 1)).values()
    ours = sum(term.weight * term.total / term.count for term in terms if term.weight)
    theirs = plain.supervised_loss(rows) if name == "supervised" else actor_critic_loss(plain, stage, rows)
    torch.testing.assert_close(with_gradients(ours, stage), with_gradients(theirs, stage), rtol=1e-3, atol=2e-5)


def test_extracts(setup):
    model, documents = setup.model.eval(), list(setup.corpus.documents("test"))
    rows = featurize(Shard.tokenize(documents), model.input_featurizers(training=False))
    ours = [sorted(ranking.order[: ranking.count]) for ranking in model.rank(documents, Length())]
    assert ours == list(map(PlainExtractor(model).extract, rows))

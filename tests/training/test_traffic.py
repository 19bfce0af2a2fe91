"""A step never makes the host wait for the device, and copies its batch there once."""

import numpy as np
import pytest
import torch

import summkit
from benchmarks.traffic import Traffic, step_traffic
from summkit.config.validation import resolve
from summkit.extractive.rewards import StepwiseRouge
from summkit.extractive.sentence_batch import SentenceBatch
from summkit.runtime.devices import collating
from summkit.testing import tiny_experiment, write_tiny_backbone
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.stages import Step
from summkit.training.stages.supervised import Supervised
from summkit.training.train import set_up
from summkit.training.update import Updater
from tests.helpers import tiny_setup
from tests.hybrid.test_rewriting import REWRITER

EVERYTHING = {
    "model.features": ["position", "section", "centrality", "topics"],
    "model.reranker": "expected_rouge",
    "model.extractor.type": "overlap_pointer",
    "model.fusion.type": "twd",
    "model.dropout": 0.1,
    "stages.actor_critic": {"reward": "summary", "rollouts": 3},
}
ONE_COPY = {"syncs": 0, "copies": 1}


def test_the_count_sees_each_kind_of_wait_and_copy():
    values = torch.ones(3, device="meta")
    for wait in (lambda: float(values.sum()), values.tolist, values.cpu, lambda: torch.ones(3).to("meta")):
        with Traffic() as traffic:
            wait()
        assert traffic.counts["syncs"] == 1
    with Traffic() as traffic:
        values[torch.tensor([0, 1])] * 2
    assert traffic.counts["copies"] == 1
    with pytest.raises((NotImplementedError, RuntimeError)), Traffic() as traffic:
        values[values > 0]
    assert traffic.counts["syncs"]


@pytest.mark.parametrize(
    "overrides",
    [
        {},
        EVERYTHING,
        *({"model.topic_model": {"type": name, "topics": 3}, "stages.topics": None} for name in ("lda", "pfa")),
        {"model.extractor": {"type": "classifier"}, "model.topic_model.type": "flow", "stages.actor_critic": None},
        {"model.document_encoder": {"type": "transformer", "hidden_size": 8}, "model.topic_model.type": "prodlda"},
    ],
)
def test_an_extractor(planted, overrides):
    setup = tiny_setup(planted, overrides)
    for name in setup.stages:
        assert step_traffic(setup, name) == ONE_COPY, name


@pytest.mark.parametrize("family", ["bart", "pegasus", "t5"])
def test_an_abstractor(planted, tmp_path, family):
    setup = set_up(resolve(Experiment, tiny_experiment(planted, write_tiny_backbone(tmp_path / "backbone", family))))
    assert step_traffic(setup, "supervised") == ONE_COPY


def test_a_rewriter(planted, tmp_path):
    config = tiny_experiment(planted, write_tiny_backbone(tmp_path / "backbone"))
    setup = set_up(resolve(Experiment, config, {"model": REWRITER | {"extractor": "lead"}, "stages.topics": None}))
    assert step_traffic(setup, "supervised") == ONE_COPY


def test_a_reward_in_python_costs_one_wait_and_is_not_bypassed(planted):
    class Nothing(StepwiseRouge):
        def __call__(self, row, extracts):
            asked.append(row)
            return [[0.0] * (len(picks) + 1) for picks in extracts]

    setup, asked = tiny_setup(planted), []
    setup.stages["actor_critic"].reward = Nothing()
    assert step_traffic(setup, "actor_critic")["syncs"] == 1
    assert len(asked) == 16


def test_a_plugins_stage_may_change_its_rows(planted):
    class Blanking(Supervised):
        def terms(self, rows, step):
            for row in rows:
                row["word_ids"][:] = 1
            seen.append(SentenceBatch.collate(rows, torch.device("cpu")).words.max().item())
            return super().terms(rows, step)

    setup, seen = tiny_setup(planted), []
    (stage := setup.stages["supervised"]).__class__ = Blanking
    updater, dataset = Updater(stage), setup.corpus.dataset("train", setup.model.featurizers())
    for row in range(2):
        rows = [{name: values.copy() for name, values in dataset[row].items()}]
        updater.update(updater.collate(rows), Step(Group(), 0), 1)
    assert seen == [1, 1]


def test_the_loop_reads_figures_only_when_it_logs_them(experiment, monkeypatch):
    read, unread = Updater.read, []
    monkeypatch.setattr(Updater, "read", lambda self: unread.append(len(self._unread)) or read(self))
    stages = {"topics": {"epochs": 40, "validate_every": 70}, "supervised": None, "actor_critic": None}
    summkit.train(experiment, overrides={"stages": stages})
    assert unread == [50, 20, 30, 20]


def test_tables_arrive_whole_in_one_buffer():
    """The `meta` device would lose the values, so here the buffer is packed for it and stays on the host."""
    tables = {"a": (torch.tensor([True, False, True]), torch.arange(6.0).view(2, 3).T), "b": [torch.zeros(0, 4), 7]}
    tables["c"] = [torch.tensor([2**40, -1]), torch.tensor(0.5, dtype=torch.float64), np.arange(2)]
    packed = collating._Packed(tables, torch.device("meta"))
    packed.device = torch.device("cpu")
    sent = packed.sent()
    torch.testing.assert_close(sent, tables, rtol=0, atol=0)
    assert {each.untyped_storage().data_ptr() for each in (*sent["a"], *sent["c"][:2])} == {packed.buffer.data_ptr()}
    assert isinstance(sent["c"][2], np.ndarray)

"""Summarizing, validation and the final table give the same in several processes as in one."""

import os
from pathlib import Path

import pytest

import summkit
from summkit.data.shard import Shard
from summkit.extractive.model import NeuralExtractive
from summkit.fusion.base import NoFusion
from summkit.runtime.files import read_json
from summkit.training.group import Group
from summkit.training.validation import Validator
from tests.helpers import parse_rows, tiny_setup
from tests.training import ONE_STAGE

RERANKED = {"model.reranker": "expected_rouge", "model.features": ["position"]}


@pytest.fixture
def share_out(monkeypatch):
    """From then on, small runs of documents go to three processes. It returns how to ask which have encoded any."""

    def start():
        encode = NeuralExtractive.encode
        monkeypatch.setattr(
            NeuralExtractive, "encode", lambda *both: Path(f"{os.getpid()}.pid").touch() or encode(*both)
        )
        monkeypatch.setattr("torch.get_num_threads", lambda: 3)
        monkeypatch.setattr("summkit.summarizer.batches._SHARE_CHARACTERS", 400)
        monkeypatch.setattr("summkit.training.results.final_scores.SLICE_WORDS", 100)
        return lambda: {int(path.stem) for path in Path().glob("*.pid")}

    return start


def test_summarizing(cli, trained, planted, share_out):
    arguments = ["summarize", planted / "train.jsonl", "-m", trained.folder, "--format", "jsonl"]
    alone = parse_rows(cli(*arguments).out)
    encoders = share_out()
    shared = parse_rows(cli(*arguments).out)
    assert [(row["id"], row["summary"]) for row in shared] == [(row["id"], row["summary"]) for row in alone]
    assert encoders() and os.getpid() not in encoders()


def test_a_whole_run(experiment, share_out):
    overrides = ONE_STAGE | {"keep_best": 2, "stages.supervised.validate_every": 2}
    alone = summkit.train(experiment, output="alone", overrides=overrides)
    encoders = share_out()
    shared = summkit.train(experiment, output="shared", overrides=overrides)
    assert len(encoders()) > 3
    for key in ("scores", "checkpoints", "warnings"):
        assert shared.results[key] == alone.results[key]
    assert shared.results["best"]["metrics"] == pytest.approx(alone.results["best"]["metrics"])
    assert read_json(shared.folder / "details.json") == read_json(alone.folder / "details.json")


@pytest.mark.parametrize("rouge_limit", [None, 5])
def test_validation_encodes_each_document_once_and_tokenizes_it_once_in_all(planted, monkeypatch, rouge_limit):
    setup = tiny_setup(planted, RERANKED | {"rouge_limit": rouge_limit})
    stage, encoded, tokenized = setup.stages["supervised"], [], []
    with monkeypatch.context() as patch:
        patch.setattr(NeuralExtractive, "can_be_audited", lambda _: False)
        in_two_passes = Validator(setup, Group()).validate(stage)

    encode, tokenize = NeuralExtractive.encode, Shard.tokenize
    monkeypatch.setattr(NeuralExtractive, "encode", lambda self, rows: encoded.extend(rows) or encode(self, rows))
    monkeypatch.setattr(Shard, "tokenize", lambda texts, *more: tokenized.extend(texts) or tokenize(texts, *more))
    validator = Validator(setup, Group())
    for _ in range(2):
        assert validator.validate(stage) == pytest.approx(in_two_passes, rel=1e-5)
    assert (len(encoded), len(tokenized)) == (2 * 12, rouge_limit or 12)


def test_a_plugin_never_sees_references_while_it_summarizes(planted):
    class Own(NoFusion):
        pass

    model = tiny_setup(planted).model
    assert model.can_be_audited()
    model.fusion = Own(None)
    assert not model.can_be_audited()


def test_a_loss_that_decides_anything_is_that_of_the_training_rows(planted):
    def loss(overrides):
        setup = tiny_setup(planted, {"model.max_sentence_tokens": 2} | overrides)
        stage = setup.stages["supervised"]
        dataset = setup.corpus.dataset("validation", stage.featurizers())
        with setup.model.inference():
            task = stage.validation_terms([dataset[row] for row in range(len(dataset))])["task"]
        return Validator(setup, Group()).validate(stage)["loss"] == pytest.approx(float(task.total / task.count))

    assert [loss({"metric": "loss"}), loss({"stages.supervised.monitor": "loss"}), loss({})] == [True, True, False]

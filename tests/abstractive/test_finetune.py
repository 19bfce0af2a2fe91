"""The bundled plain fine-tune."""

import re
from pathlib import Path

import pytest

import summkit
from summkit.runtime import console
from summkit.testing import write_tiny_backbone
from summkit.training.reading import load_experiment
from summkit.training.train import set_up
from summkit.training.update import Updater
from tests.helpers import write_rows


def write_pairs(words):
    """Write twenty pairs whose summaries have this many words."""
    rows = [{"document": f"The ferry {n}. " + "The tide " * 400, "summary": "ferry " * words} for n in range(20)]
    return write_rows(Path("pairs.jsonl"), rows)


def prepared(family, words, **overrides):
    overrides["model.backbone"] = str(write_tiny_backbone(Path(family), family))
    return set_up(load_experiment("finetune", write_pairs(words), overrides))


@pytest.mark.parametrize(("family", "rate"), [("t5", 5e-4), ("bart", 5e-5), ("pegasus", 5e-5)])
def test_the_rate_follows_the_checkpoint_and_a_cut_is_said(family, rate, capsys):
    setup = prepared(family, 3)
    assert Updater(setup.stages["supervised"]).rates[-1] == pytest.approx(rate)
    said = capsys.readouterr().err
    assert ("times the stage's learning rate" in said) == (family == "t5")
    assert re.search(r"model.max_source_tokens \(\d+\) cuts 18 of the training documents", said)


@pytest.mark.parametrize(("words", "least", "tokens"), [(3, 0, 32), (70, 0, 71), (900, 0, 512), (3, 40, 41)])
def test_the_summaries_limit_follows_the_data(words, least, tokens):
    assert prepared("t5", words, **{"model.generation.min_tokens": least}).model.search.max_tokens == tokens


def test_the_summaries_limit_stays_within_the_checkpoints_positions(capsys):
    model = prepared("bart", 900).model
    assert model.search.max_tokens == model.backbone.network.config.max_position_embeddings
    assert "cuts 18 of the training summaries" in capsys.readouterr().err


def test_the_archive_keeps_the_limit_and_the_final_scoring_shows_each_batch(monkeypatch, capsys):
    monkeypatch.setattr(console, "LINE_SECONDS", 0)
    overrides = {"model.backbone": str(write_tiny_backbone(Path("t5"), "t5")), "model.generation.batch_tokens": 1}
    overrides |= {"stages.supervised.max_steps": 1, "model.max_source_tokens": 16}
    run = summkit.train("finetune", data=write_pairs(40), overrides=overrides)
    assert "Summarizing 1/2" in capsys.readouterr().err
    assert summkit.load(run.folder).search.max_tokens == 41

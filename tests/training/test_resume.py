import csv
import json
import multiprocessing
import os
import shutil
import signal
from functools import partial
from itertools import pairwise
from pathlib import Path

import pytest
import safetensors.torch

import summkit
from summkit.testing import write_planted_corpus
from summkit.training import clock
from summkit.training.checkpoints import Position, last_position
from summkit.training.update import Updater
from tests.helpers import metrics, parse_rows

# Each stage has 9 steps and validates at 4, 8 and 9. Dropout, topic draws and rollouts all use randomness.
OVERRIDES = {"model.dropout": 0.2, "stages.actor_critic.rollouts": 2, "keep_best": 2, "final_split": None} | {
    f"stages.{name}": {"epochs": 3, "validate_every": 4, "optimizer.lr": 0.03}
    for name in ("topics", "supervised", "actor_critic")
}


def outcome(run, **where):
    files = sorted(path.relative_to(run).as_posix() for path in run.glob("[cm]*/*"))
    history = [{key: value for key, value in row.items() if key != "seconds"} for row in metrics(run, **where)]
    return files, history, (run / "model/weights.safetensors").read_bytes()


@pytest.fixture(scope="module")
def unbroken(experiment, tmp_path_factory):
    return summkit.train(experiment, output=tmp_path_factory.mktemp("unbroken"), overrides=OVERRIDES).folder


def press_ctrl_c():
    raise KeyboardInterrupt


def interrupt(monkeypatch, after, how=press_ctrl_c):
    update, calls = Updater.update, iter(range(after, -1, -1))
    monkeypatch.setattr(Updater, "update", lambda *arguments: update(*arguments) if next(calls) else how())


@pytest.fixture
def resume(experiment):
    return partial(summkit.train, experiment, output="run", overrides=OVERRIDES, resume=True)


def test_ctrl_c_anywhere(resume, unbroken, monkeypatch):
    """Before any checkpoint, then in the middle and at the end of each stage."""
    for checkpoint, stop in [(0, 2), (0, 6), (4, 9), (9, 14), (13, 18), (18, 20), (18, 24)]:
        assert (last_position(Path("run")) or Position()).global_step == checkpoint
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            interrupt(patch, stop - checkpoint)
            resume()
    assert outcome(resume().folder) == outcome(unbroken)


def test_ctrl_c_after_a_checkpoint_that_the_clock_wrote(resume, unbroken, monkeypatch):
    monkeypatch.setattr(clock, "SAVE_SECONDS", 0)
    for checkpoint, stop in pairwise([0, 2, 7, 10, 15, 19, 25]):
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            interrupt(patch, stop - checkpoint)
            resume()
        assert last_position(Path("run")).global_step == stop
    assert outcome(resume().folder, split="validation") == outcome(unbroken, split="validation")


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_kill_9_in_mid_stage(resume, unbroken, monkeypatch):
    with monkeypatch.context() as patch:
        interrupt(patch, 24, lambda: os.kill(os.getpid(), signal.SIGKILL))
        (child := multiprocessing.get_context("fork").Process(target=resume)).start()
    child.join()
    assert child.exitcode == -signal.SIGKILL
    assert outcome(resume().folder) == outcome(unbroken)


def test_a_full_disk_at_any_write(resume, unbroken, monkeypatch):
    save_file, failed = safetensors.torch.save_file, []

    def filling(tensors, path, metadata):
        if not next(calls):
            failed.append(path.name)
            path.with_name(".tmpA1b2C3").write_bytes(b"As a kill would leave it.")
            raise safetensors.SafetensorError("I/O error: No space left on device (os error 28)")
        save_file(tensors, path, metadata)

    for writes in (3, 1, 2, 1, 2):
        calls = iter(range(writes, -1, -1))
        with monkeypatch.context() as patch, pytest.raises(summkit.SummkitError, match=r"No space left.*resume=True"):
            patch.setattr(safetensors.torch, "save_file", filling)
            resume()
    assert all(any(kind in name for name in failed) for kind in ("best", "last", "weights")), failed
    assert outcome(resume().folder) == outcome(unbroken)


def test_weights_are_as_readable_as_the_runs_other_files(unbroken):
    assert (unbroken / "model/weights.safetensors").stat().st_mode == (unbroken / "config.json").stat().st_mode


def test_resuming_a_finished_run_trains_no_more(experiment, unbroken, monkeypatch):
    before = outcome(unbroken)
    interrupt(monkeypatch, 0)
    summkit.train(experiment, output=unbroken, overrides=OVERRIDES, resume=True)
    assert outcome(unbroken) == before


def test_a_changed_config_or_corpus_is_named(experiment, unbroken):
    changed = OVERRIDES | {"seed": 5, "model.fusion.type": "twd"}
    with pytest.raises(summkit.SummkitError, match=r'(?s)model\.fusion\.type: "tr" is now "twd".*seed: 1 is now 5'):
        summkit.train(experiment, output=unbroken, overrides=changed, resume=True)
    with pytest.raises(summkit.SummkitError, match="the data has changed"):
        other = write_planted_corpus(Path("other"), seed=1)
        summkit.train(experiment, data=other, output=unbroken, overrides=OVERRIDES, resume=True)
    assert json.loads((unbroken / "config.json").read_text())["seed"] == 1


def test_the_same_rows_in_another_kind_of_file_are_the_same_data(experiment, planted, unbroken):
    resume = partial(summkit.train, experiment, output=shutil.copytree(unbroken, "run"), overrides=OVERRIDES)
    Path("saved").mkdir()
    for source in planted.glob("*.jsonl"):
        rows = [(row["document"], row["summary"]) for row in parse_rows(source.read_text())]
        with Path("saved", source.name).with_suffix(".csv").open("w", newline="") as file:
            csv.writer(file).writerows([("Article", "Highlights"), *rows])
    resume(data="saved", resume=True)
    with Path("saved/validation.csv").open("a") as file:
        file.write("One more.,More.\n")
    with pytest.raises(summkit.SummkitError, match="the data has changed"):
        resume(data="saved", resume=True)

"""A slow stage shows progress, logs and saves by the clock, and a quick one stays quiet."""

from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pytest

import summkit
from summkit.runtime import console
from summkit.training import clock
from summkit.training.checkpoints import Checkpoints
from summkit.training.monitor import Monitor, Relay, Replay
from summkit.training.update import Updater
from tests.helpers import metrics

STAGES = {"topics": None, "supervised": {"epochs": 14, "validate_every": 100}, "actor_critic": None}  # 42 steps.


@pytest.fixture
def time(monkeypatch):
    time = SimpleNamespace(now=0.0)
    for module in (console, clock):
        monkeypatch.setattr(module, "monotonic", lambda: time.now)
    return time


@pytest.fixture
def train(experiment, time, monkeypatch):
    """Train with steps of so many seconds. Returns the steps that were logged, and those that were saved."""

    def train(seconds):
        update, save, saved = Updater.update, Checkpoints.save, []

        def slow(*arguments):
            time.now += seconds
            update(*arguments)

        monkeypatch.setattr(Updater, "update", slow)
        monkeypatch.setattr(Checkpoints, "save", lambda *given: saved.append(given[1].step) or save(*given))
        run = summkit.train(experiment, overrides={"stages": STAGES, "final_split": None})
        return [row["step"] for row in metrics(run.folder, split="train")], saved

    return train


def test_a_slow_stage_shows_logs_and_saves_by_the_clock(train, capsys):
    assert train(10) == (list(range(2, 43, 2)), [18, 36, 42])
    lines = [line.split("  ") for line in capsys.readouterr().err.splitlines() if line.endswith(" left")]
    assert [line[0] for line in lines] == [f"supervised {step}/42" for step in range(3, 42, 3)]
    assert all(line[1].startswith("loss ") for line in lines)
    assert (lines[1][2], lines[-1][2]) == ("about 6 minutes left", "a minute or two left")


def test_a_quick_stage_adds_nothing(train, capsys):
    assert train(0.1) == ([42], [42])
    assert capsys.readouterr().err.count("/42") == 1  # Its validation.


def test_validation_shows_progress(experiment, monkeypatch, capsys):
    monkeypatch.setattr(console, "LINE_SECONDS", 0)
    run = summkit.train(experiment, overrides={"stages.actor_critic": None, "final_split": None})
    count, shown = metrics(run.folder, split="validation")[-1]["documents"], capsys.readouterr().err
    assert f"Validation loss {count}/{count}\n" in shown and f"Validation summaries {count}/{count}\n" in shown


def test_diverged_weights_are_not_saved_by_the_clock(experiment, monkeypatch):
    monkeypatch.setattr(clock, "SAVE_SECONDS", 0)
    update = Updater.update

    def diverging(self, *arguments):
        self.parameters[0].data.fill_(float("nan"))
        update(self, *arguments)

    monkeypatch.setattr(Updater, "update", diverging)
    with pytest.raises(summkit.SummkitError, match="stopped at step 1 "):
        summkit.train(experiment, output="run")
    assert not Path("run/checkpoints/last.safetensors").exists()


def test_fast_workers_seldom_wait_for_each_other(time):
    exchanges = []
    timer = clock.Clock(SimpleNamespace(size=2, gather=lambda value: exchanges.append(time.now) or [value]))
    for step in range(1, 201):
        time.now = step / 4
        timer.tick()
    assert exchanges == [0.25 + 5 * number for number in range(10)]


def test_items_that_were_counted_early_are_not_counted_again(time, capsys):
    with console.progress("Summarizing", 10) as advance:
        for count in (console.advance_early, advance, console.advance_early, console.advance_early):
            time.now += console.LINE_SECONDS
            count(4)
    assert [line.split()[1] for line in capsys.readouterr().err.splitlines()] == ["4/10", "4/10", "8/10", "10/10"]


def test_a_workers_bars_are_replayed_one_inside_the_other():
    class Recording(Monitor):
        @contextmanager
        def progress(self, label, total, done):
            yield lambda count, status: events.append((label, count))
            events.append((label, "end"))

    relay, events = Relay(Path("events")), []
    with relay.progress("stage", 9, 0) as step:
        with relay.progress("validation", 5, 0) as validate:
            validate(5, "")
        step(1, "loss 1")
    with Replay(relay.path, Recording()) as replay:
        replay.catch_up()
        assert events == [("validation", 5), ("validation", "end"), ("stage", 1), ("stage", "end")]

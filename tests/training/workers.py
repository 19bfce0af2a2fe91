"""Training on several processes without Ray, on CPUs or GPUs."""

from contextlib import suppress
from pathlib import Path

import torch
from torch.distributed.algorithms.ddp_comm_hooks.default_hooks import allreduce_hook

from benchmarks.gpu.cards import on_workers
from summkit.runtime.devices.hardware import Hardware
from summkit.runtime.devices.tensors import load_tensors
from summkit.training import clock
from summkit.training.checkpoints import last_position
from summkit.training.group import Group
from summkit.training.monitor import Silent
from summkit.training.reading import load_experiment
from summkit.training.setup import Setup, prepare_corpus
from summkit.training.stages import Step
from summkit.training.train import fit
from summkit.training.update import Updater

STAGES = ("topics", "supervised", "actor_critic")
STAGE = {"epochs": 2, "batch_size": 23, "validate_every": 2, "hand_over": "last"}
"""With 48 rows, an epoch's last batch leaves a third worker without any."""
EXACT = {f"stages.{name}": STAGE | {"optimizer": {"type": "sgd", "lr": 0.1, "momentum": 0.5}} for name in STAGES}
EXACT |= {"model.topic_model.sample": False, "stages.actor_critic.sample": False}
RANDOM = {f"stages.{name}": STAGE for name in STAGES} | {"model.dropout": 0.2}
BATCH_NORM = {"model.topic_model.type": "prodlda", "stages.supervised": None, "stages.actor_critic": None}
BATCH_NORM |= {"stages.topics": {"epochs": 4, "batch_size": 30, "validate_every": 100}}
"""Three workers gather running statistics in an epoch's first batch, and read them in its second, which is small."""


def built(experiment, overrides):
    experiment = load_experiment(experiment, overrides=overrides).build()
    setup = Setup.build(experiment, prepare_corpus(experiment))
    setup.prepare(quiet=True)
    return setup


def train_three_runs(group, device, experiment, folder):
    """The last is interrupted between two checkpoints, and resumed."""
    update, calls = Updater.update, iter(range(9, -99, -1))

    def interrupted(*arguments):
        if not next(calls):
            raise KeyboardInterrupt
        update(*arguments)

    for name, overrides in [("exact", EXACT), ("unbroken", RANDOM), ("resumed", RANDOM), ("resumed", RANDOM)]:
        Updater.update = interrupted if name == "resumed" else update
        (folder / name).mkdir(exist_ok=True)
        with suppress(KeyboardInterrupt):
            fit(built(experiment, overrides), folder / name, Silent(), group, device)
    assert next(calls) == -11  # Of 18 steps, the ninth was taken twice.
    Updater.update = update
    check_overlap(group, device, experiment)
    train_by_the_clock(group, device, experiment, folder)


def train_by_the_clock(group, device, experiment, folder):
    """Only the leader's clock moves, by a minute a step. The run is interrupted after the save at its third step."""
    update, steps = Updater.update, []

    def slow(*arguments):
        steps.append(None)
        if len(steps) == 5:
            raise KeyboardInterrupt
        update(*arguments)

    (folder / "steady").mkdir(exist_ok=True)
    fit(built(experiment, BATCH_NORM), folder / "steady", Silent(), group, device)
    (folder / "clocked").mkdir(exist_ok=True)
    Updater.update, clock.monotonic = slow, lambda: 60 * len(steps) * group.leads
    with suppress(KeyboardInterrupt):
        fit(built(experiment, BATCH_NORM), folder / "clocked", Silent(), group, device)
    assert last_position(folder / "clocked").step == 3
    fit(built(experiment, BATCH_NORM), folder / "clocked", Silent(), group, device)


def check_overlap(group, device, experiment):
    """Some gradients are on their way before the backward pass has reached the word vectors."""
    setup = built(experiment, {"model.document_encoder.hidden_size": 300})
    stage, events = setup.stages["supervised"], []
    setup.model.place(Hardware.choose(device, "fp32"))
    updater = Updater(stage.to(device), group)
    updater.objective.register_comm_hook(None, lambda _, bucket: events.append("sent") or allreduce_hook(None, bucket))
    setup.model.embedding.weight.register_hook(lambda _: events.append("words"))
    updater.update(updater.collate([setup.corpus.dataset("train", stage.featurizers())[0]]), Step(group, 0), 1)
    assert events[0] == events[-1] == "sent" and "words" in events, events


def check_workers(experiment, workers, device):
    folder = Path.cwd()
    (folder / "alone").mkdir()
    fit(built(experiment, EXACT), folder / "alone", Silent(), Group(), device)
    on_workers(train_three_runs, workers, device, experiment, folder)
    names = ("alone", "exact", "unbroken", "resumed")
    alone, exact, unbroken, resumed = (load_tensors(folder / name / "checkpoints/last.safetensors") for name in names)
    # A GPU adds up in no fixed order, and cuDNN rounds an LSTM's products.
    close = {"rtol": 1e-2, "atol": 1e-2} if device == "cuda" else {}
    torch.testing.assert_close(exact, alone, **close or {"rtol": 1e-4, "atol": 1e-5})
    torch.testing.assert_close(resumed, unbroken, **close or {"rtol": 0, "atol": 0})
    steady, clocked = (load_tensors(folder / name / "checkpoints/last.safetensors") for name in ("steady", "clocked"))
    torch.testing.assert_close(clocked, steady, **close or {"rtol": 0, "atol": 0})

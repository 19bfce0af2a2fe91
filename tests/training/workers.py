"""Training on several processes without Ray, on CPUs or GPUs."""

from contextlib import suppress
from pathlib import Path

import torch
from torch.distributed.algorithms.ddp_comm_hooks.default_hooks import allreduce_hook

from benchmarks.gpu.cards import on_workers
from summkit.runtime.devices.hardware import Hardware
from summkit.runtime.devices.tensors import load_tensors
from summkit.training.experiment import load_experiment
from summkit.training.group import Group
from summkit.training.monitor import Silent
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

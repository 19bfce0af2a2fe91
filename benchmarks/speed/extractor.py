"""The implementations compared in training and running TAE-TR. They need no Jsonnet or gensim."""

from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from benchmarks.experiments import bundled
from benchmarks.speed.measuring import Job, apart
from benchmarks.speed.plain_actor_critic import actor_critic_loss
from benchmarks.speed.plain_extractor import PlainExtractor
from summkit.config.validation import resolve
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, featurize
from summkit.data.shard import Shard
from summkit.runtime.batching import prefetched, training_batches
from summkit.runtime.devices.hardware import Hardware, keep_freed_memory
from summkit.runtime.devices.tensors import load_tensors, save_tensors
from summkit.runtime.files import read_json, write_json
from summkit.text import Candidates
from summkit.training.experiment import Experiment
from summkit.training.group import Group
from summkit.training.reading import load_experiment
from summkit.training.setup import Setup, prepare_corpus
from summkit.training.stages import Step
from summkit.training.update import Updater

_WARM_UP_STEPS = 3
_PRETRAINING_STEPS = 30

Train = Callable[[Iterable[Sequence[Features]]], None]
"""Takes a step on each batch."""


def prepare(options: Namespace) -> None:
    """Fill `options.prepared` with a resolved configuration and a cache."""
    # The papers' actor-critic has one rollout, and so has the baseline.
    overrides = {"cache": str(options.prepared), "model.word2vec": None, "stages.actor_critic.rollouts": 1}
    spec = load_experiment(bundled("tae_tr_cnndm"), options.news, overrides)
    experiment = spec.build()
    setup = Setup.build(experiment, prepare_corpus(experiment))
    setup.prepare()
    write_json(options.prepared / "config.json", {"corpus": setup.corpus.folder.name, "experiment": spec.config()})


def supervised(options: Namespace, turn: int) -> Job:
    setup = _set_up(options, options.precision)
    return _training(setup, "supervised", _ours(setup.stages["supervised"]), 3 * options.steps, turn)


def plain_supervised(options: Namespace, turn: int) -> Job:
    setup = _set_up(options, "fp32")
    train = _plainly(setup.stages["supervised"], PlainExtractor(setup.model).supervised_loss)
    return _training(setup, "supervised", train, options.steps, turn)


def actor_critic(options: Namespace, turn: int) -> Job:
    setup = _pretrained(options, options.precision)
    return _training(setup, "actor_critic", _ours(setup.stages["actor_critic"]), 3 * options.steps, turn)


def plain_actor_critic(options: Namespace, turn: int) -> Job:
    setup = _pretrained(options, "fp32")
    plain, stage = PlainExtractor(setup.model), setup.stages["actor_critic"]
    train = _plainly(stage, lambda rows: actor_critic_loss(plain, stage, rows))
    return _training(setup, "actor_critic", train, options.steps, turn)


def extraction(options: Namespace, turn: int) -> Job:
    model, texts = _reading(options, options.precision)
    keep_freed_memory()
    list(model.summarize_many(texts[:100]))

    def run() -> dict[str, float]:
        return {"sentences": sum(len(summary.sentences) for summary in model.summarize_many(texts)) / len(texts)}

    return Job(run, len(texts), "bf16" if options.precision == "bf16" else "fp32")


def plain_extraction(options: Namespace, turn: int) -> Job:
    model, texts = _reading(options, "fp32")
    plain, featurizers = PlainExtractor(model), model.input_featurizers(training=False)

    def extract(text: list[str]) -> list[str]:
        (row,) = featurize(Shard.tokenize([Candidates.split(text, model.splitter)]), featurizers)
        return [text[pick] for pick in plain.extract(row)]

    list(map(extract, texts[:10]))
    return Job(lambda: {"sentences": sum(len(extract(text)) for text in texts) / len(texts)}, len(texts))


def _set_up(options: Namespace, precision: str) -> Setup:
    stored = read_json(options.prepared / "config.json")
    # The source may be on another machine, and is not read. Any that passes the check will do.
    unread = {"data": {"type": "hub", "name": "unread"}}
    setup = Setup.build(
        resolve(Experiment, stored["experiment"] | unread).build(), Corpus(options.prepared / stored["corpus"])
    )
    setup.model.topic_model.observe(setup.corpus)
    setup.model.place(Hardware.choose(options.device, precision))
    for stage in setup.stages.values():
        stage.to(setup.model.hardware.device).train()
        stage.batch_size = options.batch_size
    return setup


def _pretrained(options: Namespace, precision: str) -> Setup:
    """Start every implementation from the same few steps, as an untrained pointer stops at odd lengths."""
    setup, weights = _set_up(options, precision), options.scratch / "pretrained.safetensors"
    if not weights.exists():
        apart("extractor._pretrain", options, weights)
    setup.model.load_state_dict(load_tensors(weights))
    return setup


def _pretrain(options: Namespace, weights: Path) -> None:
    setup = _set_up(options, options.precision)
    _training(setup, "supervised", _ours(setup.stages["supervised"]), _PRETRAINING_STEPS, turn=0).run()
    save_tensors(weights, setup.model.state_dict())


def _reading(options: Namespace, precision: str) -> tuple[Any, list[list[str]]]:
    setup = _pretrained(options, precision)
    return setup.model.eval(), [document.sentences for document in islice(setup.corpus.documents("train"), 1000)]


def _training(setup: Setup, name: str, train: Train, steps: int, turn: int) -> Job:
    stage = setup.stages[name]
    dataset = setup.corpus.dataset("train", stage.featurizers())
    batches = training_batches(dataset.sizes, stage.batch_size, [turn])
    batches = [batches[step % len(batches)] for step in range(_WARM_UP_STEPS + steps)]

    def run(batches: Sequence[Any] = batches[_WARM_UP_STEPS:]) -> None:
        train([dataset[row] for row in batch] for batch in batches)

    run(batches[:_WARM_UP_STEPS])
    return Job(run, sum(map(len, batches[_WARM_UP_STEPS:])), _precision(setup.model))


def _precision(model: Any) -> str:
    return "bf16" if model.hardware.bf16 else "fp32"


def _ours(stage: Any) -> Train:
    keep_freed_memory()
    updater = Updater(stage)

    def train(batches: Iterable[Sequence[Features]]) -> None:
        for passes in prefetched(updater.collate, batches):
            updater.update(passes, Step(Group(), 0.5), 1.0)
        updater.read()

    return train


def _plainly(stage: Any, loss_of: Callable[[Sequence[Features]], Tensor]) -> Train:
    optimizer = torch.optim.Adam(stage.parameters(), stage.optimizer.lr)

    def train(batches: Iterable[Sequence[Features]]) -> None:
        for rows in batches:
            optimizer.zero_grad()
            loss_of(rows).backward()
            torch.nn.utils.clip_grad_norm_(stage.parameters(), stage.clip_norm)
            optimizer.step()

    return train

"""The training loop, the same for every model and stage, in one process or in each worker."""

import math
import time
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from summkit.data.arrow import Dataset
from summkit.runtime.batching import prefetched, training_batches
from summkit.runtime.devices.tensors import load_tensors
from summkit.runtime.errors import SummkitError, option, setting
from summkit.topics import health
from summkit.training.checkpoints import Checkpoints, Position, last_position
from summkit.training.clock import LOG_STEPS, Clock
from summkit.training.group import Group
from summkit.training.metrics_log import MetricsLog
from summkit.training.monitor import Monitor, Silent
from summkit.training.setup import Setup
from summkit.training.stages import Stage, Step
from summkit.training.stages.base import signed_score
from summkit.training.update import NotFiniteError, Rows, Updater
from summkit.training.validation import Validator


class Loop:
    """Runs the stages in order, from the run folder's last checkpoint if it has one."""

    def __init__(self, setup: Setup, run: Path, group: Group, monitor: Monitor) -> None:
        self.setup, self.experiment, self.folder, self.group = setup, setup.experiment, run, group
        self.monitor = monitor if group.leads else Silent()
        self.validator = Validator(setup, group, self.monitor)
        self.checkpoints = Checkpoints(run, setup.archive)
        last = group.gather(last_position(run))[0]
        self.resuming = last is not None
        self.position = last or Position()
        self.latest: Mapping[str, float] = {}
        self.collapsed: set[str] = set()
        self.started = time.monotonic() - self.position.seconds
        self.log = MetricsLog(run, self.position.log_size) if group.leads else None

    def run(self) -> None:
        position = self.position
        position.hardware = f"{self.setup.model.hardware}, {self.group.size} worker(s)"
        self.monitor.note(f"Training on {position.hardware}.")
        try:
            for index, (name, stage) in islice(enumerate(self.setup.stages.items()), position.stage, None):
                if index > position.stage:
                    position.stage, position.step, position.monitored = index, 0, []
                if not self._run_stage(name, stage.to(self.setup.model.hardware.device).train()):
                    break
                if stage.trains_summaries and stage.hand_over == "best":
                    self.setup.model.load_state_dict(load_tensors(position.best_files(self.folder)[0]))
            if not position.best and self.group.leads:
                self.setup.archive(self.folder, self.setup.model.state_dict())
        except NotFiniteError as error:
            kept = "The best model so far is in the run folder." if position.best else "No model was saved."
            rate = setting(f"stages.{name}.optimizer.lr", "...")
            raise SummkitError(
                f"Training stopped at step {position.step - error.steps_ago} of stage {name}: {error}. Lower the "
                f"learning rate ({rate}), or use {option('precision', 'fp32')}. {kept}"
            ) from error
        finally:
            if self.log:
                self.log.close()

    def _run_stage(self, name: str, stage: Stage) -> bool:
        """Train one stage, and return whether the run goes on."""
        position = self.position
        dataset = self.setup.corpus.dataset("train", stage.read_featurizers())
        steps = stage.planned_steps(len(dataset))
        epoch_steps = math.ceil(len(dataset) / stage.batch_size)
        self.group.align(stage.state_dict().values())  # Unlike machines may round a start differently.
        updater = Updater(stage, self.group)
        self._begin(name, stage, updater)
        least = 4 if updater.device.type == "cuda" else 1
        if self.group.size > 1 and stage.batch_size < least * self.group.size:
            self.monitor.warn(
                f"Stage {name} has {stage.batch_size} documents a step, too few to keep {self.group.size} workers "
                f"busy. In a new run, raise stages.{name}.batch_size."
            )

        if not steps and not position.monitored:
            self._validate(name, stage, updater, f"{name} 0/0", epoch=0)
        first, clock, just_read = position.step, Clock(self.group), True
        with self.monitor.progress(name, steps, first) as advance:
            batches = islice(self._batches(dataset, stage, epoch_steps), steps - first)
            for passes, group in prefetched(partial(self._collate, dataset, updater), batches):
                improved = position.improved
                if stage.patience and len(improved) > stage.patience and not any(improved[-stage.patience :]):
                    self.monitor.note(f"{name}: stopped early, after {stage.patience} validations without improvement.")
                    break
                # To agree, workers must wait for their devices, so they ask only when they just have.
                if (just_read or group.size == 1) and self.group.any(self.monitor.wants_stop(), updater.device):
                    updater.read()
                    return False
                seeds = [self.experiment.seed, position.stage, position.step, self.group.rank]
                torch.manual_seed(int(np.random.SeedSequence(seeds).generate_state(1)[0]))
                scale = stage.schedule.scale(position.step, steps, improved)
                updater.update(passes, Step(group, position.step / steps), scale)
                position.step += 1
                position.global_step += 1

                due, status = clock.tick(), None
                validating = position.step % stage.validation_interval(steps) == 0 or position.step == steps
                if just_read := validating or due.log or due.save or position.step % LOG_STEPS == 0:
                    figures = updater.read()  # It raises if a step diverged, so no such weights are saved.
                    status = f"loss {figures['loss']:.3f}"
                    self._write(name, "train", figures, position.step / epoch_steps)
                    clock.logged()
                advance(1, status)
                if validating:
                    self._validate(name, stage, updater, f"{name} {position.step}/{steps}", position.step / epoch_steps)
                elif due.save and self.group.leads:
                    self.checkpoints.save(position, stage, updater.optimizer)
                if validating or due.save:
                    clock.saved()
        for figure, warning in health.collapses(self.latest):
            if figure not in self.collapsed:
                self.collapsed.add(figure)
                self.monitor.warn(warning)
        return True

    def _begin(self, name: str, stage: Stage, updater: Updater) -> None:
        if self.resuming:
            self.resuming = False
            self.checkpoints.restore(stage, updater.optimizer)
            if self.group.leads:
                self.checkpoints.tidy(self.position)
            self.monitor.note(f"Resuming stage {name} after step {self.position.step}.")
        elif self.experiment.start_from and self.position.stage == 0:
            # The starting model competes too, so that fine-tuning never archives a worse one.
            for judge in [each for each in self.setup.stages.values() if each.trains_summaries][:1]:
                self._validate("start", judge, updater, "start", epoch=0)

    def _batches(self, dataset: Dataset, stage: Stage, epoch_steps: int) -> Iterator[np.ndarray]:
        epoch, done = divmod(self.position.step, epoch_steps)
        while True:
            seed = [self.experiment.seed, self.position.stage, epoch]
            yield from training_batches(dataset.sizes, stage.batch_size, seed)[done:]
            epoch, done = epoch + 1, 0

    def _collate(self, dataset: Dataset, updater: Updater, batch: np.ndarray) -> tuple[list[Rows], Group]:
        """Copy this worker's rows, so that any wait for the cache's disk falls here, and make their batches."""
        rows, group = self.group.share(batch)
        return updater.collate([{name: each.copy() for name, each in dataset[row].items()} for row in rows]), group

    def _validate(self, name: str, stage: Stage, updater: Updater, label: str, epoch: float) -> None:
        """Score the model as `stage` does, and write a checkpoint."""
        position, metrics = self.position, self.validator.validate(stage)
        if not math.isfinite(metrics["loss"]):
            raise NotFiniteError(f"the validation loss is {metrics['loss']}")
        if label != "start":
            self.latest = metrics
            position.monitored.append(signed_score(metrics, stage.monitor or self.experiment.metric))
        if stage.trains_summaries:
            entry = {"file": position.file, "stage": name, "step": position.step, "metrics": metrics}
            position.best.append(entry | {"score": signed_score(metrics, self.experiment.metric)})
            position.best = sorted(position.best, key=lambda kept: -kept["score"])[: self.experiment.keep_best]
        self._write(name, "validation", metrics, epoch)
        if self.group.leads:
            self.checkpoints.save(position, updater.stage, updater.optimizer)
        self.group.gather(None)  # The others may read these files next.
        self.monitor.validated(label, metrics, any(kept["file"] == position.file for kept in position.best[:1]))

    def _write(self, stage: str, split: str, metrics: Mapping[str, float], epoch: float) -> None:
        position = self.position
        position.seconds = round(time.monotonic() - self.started, 1)
        place = {"step": position.step, "global_step": position.global_step, "epoch": round(epoch, 3)}
        if self.log:
            position.log_size = self.log.write(stage, split, place | {"seconds": position.seconds}, metrics)

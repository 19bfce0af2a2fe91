"""The trackers for TensorBoard, MLflow and Weights & Biases."""

import json
import logging
import os
import re
import textwrap
import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass

from summkit.config.overrides import flatten
from summkit.training.trackers.base import Status, TrackedRun, Tracker


@Tracker.register("tensorboard")
class TensorBoard(Tracker):
    """Writes TensorBoard's files into the run folder."""

    packages = ("torch", "tensorboard")

    def start(self, run: TrackedRun) -> str:
        from torch.utils.tensorboard import SummaryWriter

        folder = run.folder / "tensorboard"
        known = folder.exists() and run.id
        self.writer = SummaryWriter(str(folder), purge_step=None if known else 0)
        self.writer.add_text("config", textwrap.indent(json.dumps(run.config, indent=2, ensure_ascii=False), "    "), 0)
        return known or uuid.uuid4().hex

    def log(self, step: int, figures: Mapping[str, float]) -> None:
        for name, value in figures.items():
            self.writer.add_scalar(name, value, step)
        self.writer.flush()

    def finish(self, status: Status, scores: Mapping[str, float]) -> None:
        self.log(0, scores)
        self.writer.close()


@Tracker.register("mlflow")
@dataclass(kw_only=True)
class MLflow(Tracker):
    """Logs to the MLflow store that MLFLOW_TRACKING_URI names, or else to mlflow.db in the working directory."""

    experiment: str | None = None
    packages = ("mlflow",)

    def start(self, run: TrackedRun) -> str:
        os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
        os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")  # Its seven would hold up the start for minutes.
        os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")  # The URL may hold a password.
        from mlflow import MlflowClient, MlflowException
        from mlflow.entities import Param

        logging.getLogger("mlflow.store.db.utils").setLevel(logging.WARNING)
        self.client = client = MlflowClient()
        try:
            stored = run.id and client.get_run(run.id)
        except MlflowException as error:
            if error.error_code != "RESOURCE_DOES_NOT_EXIST":
                raise
            stored = None
        if not stored or stored.info.lifecycle_stage == "deleted":
            name = self.experiment or os.environ.get("MLFLOW_EXPERIMENT_NAME") or "summkit"
            found = client.get_experiment_by_name(name)
            stored = client.create_run(
                found.experiment_id if found else client.create_experiment(name), run_name=run.name
            )
        self.id = stored.info.run_id
        client.update_run(self.id, status="RUNNING")
        # MLflow lets no parameter change, so one that may change on resuming keeps its first value.
        values = {
            _mlflow_name(key): each if isinstance(each, str) else json.dumps(each) for key, each in flatten(run.config)
        }
        client.log_batch(self.id, params=[Param(*pair) for pair in values.items() if pair[0] not in stored.data.params])
        return self.id

    def log(self, step: int, figures: Mapping[str, float]) -> None:
        from mlflow.entities import Metric

        now = int(1000 * time.time())
        self.client.log_batch(self.id, [Metric(_mlflow_name(key), each, now, step) for key, each in figures.items()])

    def finish(self, status: Status, scores: Mapping[str, float]) -> None:
        self.log(0, scores)
        self.client.set_terminated(self.id, "KILLED" if status == "interrupted" else status.upper())


def _mlflow_name(name: str) -> str:
    return re.sub(r"[^\w./ -]", "_", name)


@Tracker.register("wandb")
@dataclass(kw_only=True)
class WeightsAndBiases(Tracker):
    """Logs to Weights & Biases, or with WANDB_MODE=offline into the run folder."""

    project: str | None = None
    entity: str | None = None
    packages = ("wandb",)
    buffers = True

    def start(self, run: TrackedRun) -> str:
        os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
        import wandb

        # Left to itself, it sends the terminal's output, the command line and the Git remote, which can hold secrets.
        private = {"console": "off", "x_disable_meta": True, "disable_git": True, "save_code": False}
        self.rows = run.rows
        self.run = wandb.init(
            entity=self.entity,
            project=self.project or os.environ.get("WANDB_PROJECT") or "summkit",
            name=run.name,
            dir=run.folder,
            id=run.id or uuid.uuid4().hex[:16],
            config=run.config,
            resume="allow",
            reinit="create_new",  # A search has several runs open at once.
            settings=wandb.Settings(quiet=True, **private),
        )
        self.run.define_metric("*", step_metric="global_step")
        return self.run.id

    def log(self, step: int, figures: Mapping[str, float]) -> None:
        # Its own step must rise with each row, and a training row and a validation can have the same one of ours.
        self.run.log({"global_step": step, **figures}, step=self.rows, commit=True)
        self.rows += 1

    def finish(self, status: Status, scores: Mapping[str, float]) -> None:
        self.run.summary.update(dict(scores))
        self.run.finish(exit_code=int(status != "finished"))

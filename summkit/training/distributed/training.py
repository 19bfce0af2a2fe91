"""The training loop on Ray Train's workers."""

import shutil
import uuid
from concurrent.futures import wait
from pathlib import Path

import torch

from summkit.config import Spec
from summkit.data.corpus import Corpus
from summkit.runtime.background import in_background
from summkit.runtime.devices.resources import Workers
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.remote_call import RemoteCall
from summkit.training.experiment import Experiment
from summkit.training.monitor import Monitor, Relay, Replay
from summkit.training.setup import Setup
from summkit.training.train import fit

_RETRIES = 3


def fit_on_workers(spec: Spec[Experiment], corpus: Path, run: Path, workers: Workers, monitor: Monitor) -> None:
    """Run the loop on workers. If one is lost, Ray restarts them all, and they resume from the last checkpoint."""
    from ray.train import FailureConfig, RunConfig, ScalingConfig

    from summkit.training.distributed.process_group import OwnGroupConfig, Trainer

    scratch = run.absolute() / ".ray"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir()
    (scratch / "events").touch()
    trainer = Trainer(
        RemoteCall(_fit, spec, corpus, run.absolute(), workers, scratch).open,
        torch_config=OwnGroupConfig(abort_file=str(scratch / "abort")),
        scaling_config=ScalingConfig(
            num_workers=workers.count,
            use_gpu=workers.on_gpus,
            resources_per_worker={"CPU": workers.threads} | ({"GPU": 1} if workers.on_gpus else {}),
        ),
        run_config=RunConfig(
            name=uuid.uuid4().hex, storage_path=str(scratch), failure_config=FailureConfig(max_failures=_RETRIES)
        ),
    )
    # In a thread, which leaves this one free to show progress and to take Ctrl-C.
    fitting = in_background(trainer.fit)
    try:
        with Replay(scratch / "events", monitor) as replay:
            while wait([fitting], timeout=0.2).not_done:
                replay.catch_up()
            replay.catch_up()
        if refusal := next(scratch.glob("refused-*"), None):
            raise SummkitError(refusal.read_text(encoding="utf-8") or f"A worker could not write to {run}.")
        if error := fitting.exception():
            advice = f"{option('resume', True)} continues the run"
            raise SummkitError(f"The workers failed {_RETRIES + 1} times; {advice}. {error}") from error
    finally:
        if not fitting.done():  # A thread that still waits on Ray when that shuts down ends the whole process.
            (scratch / "abort").touch()
            wait([fitting], timeout=20)
        shutil.rmtree(scratch, ignore_errors=True)


def _fit(spec: Spec[Experiment], corpus: Path, run: Path, workers: Workers, scratch: Path) -> None:
    from ray.train.torch import get_device

    from summkit.training.distributed.process_group import joined_group

    if any(scratch.glob("refused-*")):
        return  # Ray retries every failure, but this one would only come again.
    torch.set_num_threads(workers.threads)
    device = get_device() if workers.on_gpus else torch.device("cpu")
    with joined_group(device) as group:
        try:
            setup = Setup.build(spec.build(), Corpus(corpus))
            setup.prepare(quiet=True)
            fit(setup, run, Relay(scratch / "events"), group, str(device))
        except (SummkitError, OSError) as error:
            (scratch / f"refused-{group.rank}").write_text(str(error), encoding="utf-8")
            raise

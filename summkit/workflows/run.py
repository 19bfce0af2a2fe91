"""Choosing between this process and Ray, for `train` and `prepare`."""

from pathlib import Path

from summkit import console
from summkit.config import Spec
from summkit.data.identity import open_reader
from summkit.distributed import cluster
from summkit.distributed.maps import ray_map
from summkit.distributed.training import Workers, fit_on_workers
from summkit.runtime.hardware import find_device
from summkit.runtime.processes import local_map
from summkit.runtime.resources import Resources, check_process_group
from summkit.training.experiment import Experiment
from summkit.training.monitor import Monitor
from summkit.training.run_folder import Run, as_begun, check_folder, stored_config
from summkit.training.setup import Setup
from summkit.training.train import set_up, train


def check_hardware(experiment: Experiment, workers: int | None, address: str | None) -> int | None:
    """Refuse what this machine can't do. Returns the number of workers, if it is known without the cluster."""
    if address:
        check_process_group(workers, address)
        return workers
    local = Resources.local()
    workers = local.default_workers(experiment.device) if workers is None else workers
    check_process_group(workers)
    if workers == 1:
        find_device(experiment.device)
    else:
        local.require(workers, experiment.device)
    return workers


def launch_training(
    spec: Spec[Experiment],
    run: Path,
    resume: bool,
    workers: int | None,
    address: str | None,
    endpoint: str | None = None,
) -> Run:
    spec = as_begun(spec, stored_config(run) if resume else None)
    experiment = spec.build()
    workers = check_hardware(experiment, workers, address)
    check_folder(run, spec, resume)
    if workers == 1 and not address:
        return train(spec, set_up(spec, local_map, endpoint), run, resume)

    with cluster.connect(address, 1 if workers is None else workers, experiment.device) as resources:
        cluster.require_shared(run.absolute(), *experiment.folders())
        count = workers or resources.default_workers(experiment.device)
        plan = Workers(count, resources.threads(count, experiment.device), resources.on_gpus(experiment.device))

        def launch(setup: Setup, folder: Path) -> None:
            fit_on_workers(spec, setup.corpus.folder, folder, plan, Monitor())

        return train(spec, set_up(spec, ray_map(count * plan.threads), endpoint), run, resume, launch)


def rehearse(spec: Spec[Experiment], endpoint: str | None = None) -> Setup | None:
    """For --dry-run, which must not set a teacher to work. None if it has any left."""
    experiment = spec.build()
    if experiment.teacher:
        teacher, reader = experiment.teacher.build(experiment.device, endpoint), open_reader(experiment.data, True)
        if left := sum(teacher.unwritten(reader.read(split), experiment.cache) for split in reader.splits()):
            console.note(f"The configuration is sound, and the teacher has {left:,} summaries to write.")
            return None
    return set_up(spec, local_map, endpoint)


def launch_preparation(
    spec: Spec[Experiment], workers: int | None, address: str | None, endpoint: str | None = None
) -> Setup:
    if workers in (None, 1) and not address:
        setup = set_up(spec, local_map if workers is None else map, endpoint)
        setup.prepare()
        return setup
    with cluster.connect(address, 1 if workers is None else workers, "cpu") as resources:
        cluster.require_shared(spec.build().cache)
        setup = set_up(spec, ray_map(workers or resources.cpus), endpoint)
        setup.prepare()
        return setup

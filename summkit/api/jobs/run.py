"""Choosing between this process and Ray, for `train` and `prepare`."""

from contextlib import ExitStack
from pathlib import Path

from summkit.config import Spec
from summkit.runtime.devices.hardware import find_device
from summkit.runtime.devices.resources import Resources, check_process_group
from summkit.runtime.processes import Map, local_map
from summkit.training.distributed import cluster
from summkit.training.distributed.maps import ray_map
from summkit.training.distributed.training import fit_on_workers
from summkit.training.experiment import Experiment
from summkit.training.forecast import announce
from summkit.training.monitor import Monitor
from summkit.training.run_folder import Run, check_folder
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
    spec: Spec[Experiment], run: Path, resume: bool, workers: int | None, address: str | None, endpoint: str | None
) -> Run:
    experiment = spec.build()
    workers = check_hardware(experiment, workers, address)
    check_folder(run, spec, resume)
    if workers == 1 and not address:
        announce(experiment, Resources.local(), workers)
        return train(spec, set_up(spec, local_map, endpoint), run, resume)

    with cluster.connect(address, workers, experiment.device) as resources:
        cluster.require_shared(run.absolute(), *experiment.folders())
        announce(experiment, resources, workers)
        plan = resources.workers(workers, experiment.device)

        def launch(setup: Setup, folder: Path) -> None:
            fit_on_workers(spec, setup.corpus.folder, folder, plan, Monitor())

        setup = set_up(spec, ray_map(resources.cpus), endpoint)
        return train(spec, setup, run, resume, launch, ray_map(plan.count, plan.threads, int(plan.on_gpus)))


def launch_preparation(spec: Spec[Experiment], workers: int | None, address: str | None, endpoint: str | None) -> Setup:
    experiment = spec.build()
    spread: Map
    with ExitStack() as stack:
        if workers in (None, 1) and not address:
            resources, spread = Resources.local(), local_map if workers is None else map
        else:
            resources = stack.enter_context(cluster.connect(address, workers, "cpu"))
            cluster.require_shared(experiment.cache_folder)
            spread = ray_map(workers or resources.cpus)
        announce(experiment, resources, training=False)
        setup = set_up(spec, spread, endpoint)
        setup.prepare()
    return setup

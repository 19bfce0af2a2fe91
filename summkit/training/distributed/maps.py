"""`map` over Ray's tasks, for preparing a corpus and for scoring a model."""

from summkit.runtime.processes import Map, attempt, bounded
from summkit.runtime.remote_call import RemoteCall


def ray_map(workers: int, cpus: int = 1, gpus: int = 0) -> Map:
    """Keep `workers` Ray tasks busy, each with that many cores and GPUs."""
    import ray

    # By default a task with a GPU gets a new process, and so would load its model again.
    task = ray.remote(num_cpus=cpus, num_gpus=gpus, max_calls=0)(attempt)

    # Ray starts every task that fits, so spare ones would take cards that nobody asked for.
    at_once = workers if gpus else 2 * workers
    return lambda function, items: bounded(
        lambda call: task.remote(call.open).future(), (RemoteCall(function, item) for item in items), at_once
    )

"""`map` over Ray's tasks, for preparing a corpus."""

from concurrent.futures import Future
from typing import Any

from summkit.data.corpus import Map
from summkit.runtime.parcel import Parcel
from summkit.runtime.processes import attempt, bounded


def ray_map(workers: int) -> Map:
    """Keep `workers` Ray tasks busy."""
    import ray

    task = ray.remote(attempt)

    def submit(parcel: Parcel) -> Future[Any]:
        return task.remote(parcel).future()

    return lambda function, items: bounded(submit, function, items, 2 * workers)

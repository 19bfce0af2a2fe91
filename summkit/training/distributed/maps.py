"""Mapping work over Ray's workers: preparing a corpus, scoring a model, and summarizing."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, tee
from typing import Any

from summkit.documents.example import Example, characters
from summkit.runtime.batching import chunks
from summkit.runtime.errors import called_from
from summkit.runtime.processes import Map, attempt, bounded, use_threads
from summkit.runtime.remote_call import RemoteCall
from summkit.summarizer import Options, Summarizer, Summary
from summkit.summarizer.batches import predict
from summkit.training.distributed import cluster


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


def predict_on_workers(
    load: Callable[[], Summarizer],
    examples: Iterable[Example],
    options: Options,
    workers: int | None,
    address: str | None,
    device: str,
) -> Iterator[tuple[Example, Summary]]:
    """Do what `predict` does, in the same order. Rows are read here, so only the model must be on shared storage."""
    with cluster.connect(address, workers, device) as resources:
        import ray

        plan = resources.workers(workers, device)
        # Ray replaces a worker that is lost, and sends it the unanswered chunks again.
        actor = ray.remote(num_cpus=plan.threads, num_gpus=int(plan.on_gpus), max_restarts=3, max_task_retries=3)
        replicas = [actor(_Replica).remote(RemoteCall(load), plan.threads) for _ in range(plan.count)]
        unanswered: dict[Any, set[Future[Any]]] = {each: set() for each in replicas}

        def submit(chunk: list[Example]) -> Future[Any]:
            least_busy = min(replicas, key=lambda each: len(unanswered[each]))
            future = least_busy.summarize.remote(chunk, options).future()
            unanswered[least_busy].add(future)
            future.add_done_callback(unanswered[least_busy].discard)
            return future

        examples, copies = tee(examples)
        summaries = bounded(submit, chunks(copies, characters, budget=500_000, most=64), 4 * plan.count)
        try:
            yield from zip(examples, chain.from_iterable(summaries), strict=True)
        finally:  # In the caller's own Ray, they would hold their cores for as long as a traceback refers to them.
            for replica in replicas:
                ray.kill(replica)


class _Replica:
    """Holds the model in one worker."""

    def __init__(self, load: RemoteCall, threads: int) -> None:
        use_threads(threads)
        self.caller = load.caller
        self.model = attempt(load.open)

    def summarize(self, chunk: list[Example], options: Options) -> list[Summary] | Exception:
        if isinstance(self.model, Exception):
            return self.model
        with called_from(self.caller):
            return attempt(lambda: [summary for _, summary in predict(self.model, chunk, options)])

"""Summarizing a stream of documents on several of Ray's workers."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, tee
from typing import Any

from summkit.documents.example import Example, characters
from summkit.runtime.batching import chunks
from summkit.runtime.errors import called_from
from summkit.runtime.processes import attempt, bounded, use_threads
from summkit.runtime.remote_call import RemoteCall
from summkit.summarizer import Options, Summarizer, Summary
from summkit.summarizer.batches import predict
from summkit.training.distributed import cluster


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
        yield from zip(examples, chain.from_iterable(summaries), strict=True)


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

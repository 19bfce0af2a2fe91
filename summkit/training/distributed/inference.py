"""Summarizing a stream of documents on several workers, with Ray Data."""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import cloudpickle

from summkit.documents.example import Example, characters
from summkit.runtime.batching import chunks
from summkit.runtime.errors import CALLER_VARIABLE, SummkitError, caller
from summkit.runtime.remote_call import RemoteCall
from summkit.summarizer import Options, Summarizer, Summary
from summkit.summarizer.batches import predict
from summkit.training.distributed import cluster

_CHUNK_CHARACTERS = 500_000
_CHUNK_DOCUMENTS = 64
_CHUNKS_AHEAD = 4
"""For each worker."""
_START = b""


def predict_on_workers(
    load: Callable[[], Summarizer],
    examples: Iterable[Example],
    options: Options,
    workers: int | None,
    address: str | None,
    device: str,
) -> Iterator[tuple[Example, Summary]]:
    """As `predict`, in the same order. Rows are read here, so only the model must be on shared storage."""
    with cluster.connect(address, workers, device) as resources:
        import ray.data
        from ray.util.queue import Queue

        plan = resources.workers(workers, device)
        _configure(ray.data.DataContext.get_current())
        feed = _Feed(examples, Queue(actor_options={"num_cpus": 0}), plan.count * _CHUNKS_AHEAD)
        source = ray.data.from_items([0]).map_batches(_drain, fn_args=[feed.queue], batch_size=None, num_cpus=0)
        results = source.map_batches(
            _Worker,
            fn_constructor_args=[RemoteCall(load), options, caller(), plan.threads],
            batch_size=1,  # A row is a whole chunk. Ray refuses a GPU to a step that names no size.
            compute=ray.data.ActorPoolStrategy(size=plan.count),
            num_cpus=plan.threads,
            num_gpus=int(plan.on_gpus),
        )
        feed.start()
        for batch in results.iter_batches(batch_size=None, prefetch_batches=0):
            for payload in batch["chunk"]:
                summaries = cloudpickle.loads(payload)
                if isinstance(summaries, SummkitError):
                    raise summaries
                yield from zip(feed.take(), summaries, strict=True)
        feed.finish()


def _configure(context: Any) -> None:
    logging.getLogger("ray.data").setLevel(logging.ERROR)
    context.enable_progress_bars = False
    context.execution_options.preserve_order = True
    context.target_max_block_size = 1  # Pass each chunk on at once, instead of saving up a large block.


class _Feed(threading.Thread):
    """Reads rows into the queue, never more than `ahead` chunks past those that were answered."""

    def __init__(self, examples: Iterable[Example], queue: Any, ahead: int) -> None:
        super().__init__(daemon=True)
        self.examples = examples
        self.queue = queue
        self.room = threading.Semaphore(ahead)
        self.unanswered: deque[list[Example]] = deque()
        self.error: Exception | None = None
        queue.put(_START)

    def run(self) -> None:
        try:
            for chunk in chunks(self.examples, characters, _CHUNK_CHARACTERS, _CHUNK_DOCUMENTS):
                self.room.acquire()
                self.unanswered.append(chunk)
                self.queue.put(cloudpickle.dumps(chunk))
        except Exception as error:
            self.error = error
        self.queue.put(None)

    def take(self) -> list[Example]:
        self.room.release()
        return self.unanswered.popleft()

    def finish(self) -> None:
        if self.error or self.unanswered:
            raise self.error or SummkitError("The workers ended before they had summarized every document.")


def _drain(_: Any, queue: Any) -> Iterator[dict[str, list[bytes]]]:
    # Ray retries a task whose process died. Its chunks are then gone, and rows would get other rows' summaries.
    if queue.empty() or queue.get() != _START:
        raise SummkitError("The process that hands documents to the workers died. Memory may be short.")
    while (payload := queue.get()) is not None:
        yield {"chunk": [payload]}


class _Worker:
    def __init__(self, load: RemoteCall, options: Options, caller: str, threads: int) -> None:
        self.load = load
        self.options = options
        self.caller = caller
        self.threads = threads
        self.summarizer: Summarizer | None = None

    def __call__(self, batch: dict[str, Any]) -> dict[str, list[bytes]]:
        return {"chunk": [cloudpickle.dumps(self._summarize(payload)) for payload in batch["chunk"]]}

    def _summarize(self, payload: bytes) -> list[Summary] | SummkitError:
        import torch

        try:
            os.environ[CALLER_VARIABLE] = self.caller
            torch.set_num_threads(self.threads)
            self.summarizer = self.summarizer or self.load.open()
            examples = cloudpickle.loads(payload)
            return [summary for _, summary in predict(self.summarizer, examples, self.options)]
        except SummkitError as error:
            return error

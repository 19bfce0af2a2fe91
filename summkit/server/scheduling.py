"""Keeping a model's worker processes alive, and deciding which waiting requests go to which, in which batches."""

import asyncio
import math
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.child import Child, Crashed
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.remote_call import RemoteCall
from summkit.server.worker import Postponed, Reply, Task, answer, load, unsummarized

RETRY_SECONDS = 10
TRIAL_SECONDS = 2.0
"""How long a task that may be long can have the last free worker."""
TRIAL_CHARACTERS = 500_000
_BATCH_SIZE = 500_000
_ENVIRONMENT = {
    "OMP_WAIT_POLICY": "PASSIVE",  # Threads that spin while they wait would take the cores from the other workers.
    # torch keeps a kernel for each shape of batch, which seldom recurs. Its default of 1,024 takes 80 MB more.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "64",
}
_CRASHED = "The worker ended while it summarized this. It may have run out of memory, or a file may have crashed it."


class Worker:
    """The server's handle on a worker process. `build` makes its `Answerer`."""

    def __init__(self, build: RemoteCall) -> None:
        self.build = build
        self.description: dict[str, Any] | None = None  # While its model is loaded.
        self.is_light = False  # It costs little to stop and replace.
        self.is_broken = False  # Its model could not be loaded again.
        self.is_busy = self.on_long = False
        self._child: Child | None = None
        self._thread = ThreadPoolExecutor(1)

    @property
    def ready(self) -> bool:
        return bool(self.description and self._child and self._child.poll() is None)

    async def start(self, quiet: bool = True) -> None:
        self._child = Child(env=_ENVIRONMENT | os.environ)
        loaded: Any = "A worker ended while it loaded its model. If it gave no cause, memory may be short."
        with suppress(Crashed):
            loaded = await self.call(load, self.build, quiet)
        if isinstance(loaded, str):
            await self.stop()
            raise SummkitError(loaded)
        self.description, self.is_light = loaded

    async def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call a function in the process. Cancelling this ends the process."""
        assert self._child
        try:
            return await asyncio.wrap_future(self._thread.submit(self._child.call, function, *arguments))
        except (Crashed, asyncio.CancelledError):
            self.description = None
            self._child.kill()
            raise

    async def stop(self) -> None:
        child, self._child, self.description = self._child, None, None
        if child:
            await asyncio.wrap_future(self._thread.submit(child.stop, seconds=5))


class Queue:
    """One model's requests, the oldest first. Of several workers, one is kept for the short ones.

    What may prove short gets a brief trial on that one: unread files, and fairly long texts if the worker is light.
    No request waits for others to join it: a batch is what arrived while the workers were busy.
    """

    def __init__(self, workers: list[Worker], count_busy: Callable[[], int], max_seconds: float) -> None:
        self.workers, self.count_busy, self.max_seconds = workers, count_busy, max_seconds
        self.waiting: list[Task] = []
        self._replies: dict[Task, asyncio.Future[Reply]] = {}
        self._deadlines: dict[Task, asyncio.Timeout] = {}  # Of those that run alone, on a light worker.
        self._loops: list[asyncio.Task[None]] = []

    async def start(self) -> dict[str, Any] | None:
        """Load the model in each worker, and return its description."""
        first, *others = self.workers
        await first.start(quiet=False)  # Alone, so that a mistake or a download comes once.
        await asyncio.gather(*(worker.start() for worker in others))
        self._changed = asyncio.Event()
        self._loops = [asyncio.create_task(self._keep_busy(worker)) for worker in self.workers]
        return first.description

    async def submit(self, task: Task) -> Reply:
        """Wait for the reply. If this is cancelled before a worker takes the task, it is never run.

        If it is cancelled later, a light worker soon gives the task up, so that no scan waits for an unwanted one.
        """
        self._replies[task] = asyncio.get_running_loop().create_future()
        self.waiting.append(task)
        self._wake()
        try:
            return await self._replies[task]
        finally:
            del self._replies[task]
            with suppress(ValueError):
                self.waiting.remove(task)
            if (deadline := self._deadlines.get(task)) and not deadline.expired():
                deadline.reschedule(min(deadline.when() or math.inf, asyncio.get_running_loop().time() + TRIAL_SECONDS))

    async def close(self) -> None:
        for task in self._replies:  # Any is left only if the server was forced to stop.
            self._settle(task, Reply(503, "The server was stopped."))
        for loop in self._loops:
            loop.cancel()
        await asyncio.gather(*self._loops, return_exceptions=True)
        await asyncio.gather(*(worker.stop() for worker in self.workers))

    def _is_open(self, task: Task) -> bool:
        return task in self._replies and not self._replies[task].done()

    def _settle(self, task: Task, reply: Reply) -> None:
        if self._is_open(task):  # Or its client has left.
            self._replies[task].set_result(reply)

    def _wake(self) -> None:
        self._changed.set()
        if all(worker.is_broken for worker in self.workers):
            for task in self.waiting:
                self._settle(
                    task,
                    Reply(503, "The model could not be loaded again. Tell whoever runs the server: its log says why."),
                )

    async def _keep_busy(self, worker: Worker) -> None:
        while True:
            is_last = sum(each.on_long for each in self.workers) >= max(len(self.workers) - 1, 1)
            if not worker.ready:
                console.warn("A worker ended unexpectedly. Another takes its place.")
                await self._restart(worker)
            elif batch := self._next_batch(worker, is_last):
                await self._run(worker, batch, is_last)
            else:
                self._changed.clear()
                with suppress(TimeoutError):
                    async with asyncio.timeout(1):  # A process can also die while it is idle.
                        await self._changed.wait()

    async def _restart(self, worker: Worker) -> None:
        while not worker.ready:
            try:
                await worker.stop()
                await worker.start()
            except (SummkitError, OSError) as error:
                if not worker.is_broken:
                    console.error(f"A model could not be loaded again: {error}")
                worker.is_broken = True
                self._wake()
                await asyncio.sleep(RETRY_SECONDS)
        worker.is_broken = False

    def _next_batch(self, worker: Worker, is_last: bool) -> list[Task]:
        tasks = self.waiting
        if is_last:
            if not (short := [each for each in tasks if not each.is_long]):
                return [each for each in tasks if worker.is_light and (each.characters or 0) <= TRIAL_CHARACTERS][:1]
            tasks = [each for each in short if each.characters is not None] or short
        if not tasks or tasks[0].alone:
            return tasks[:1]
        # No more than its share, or one worker would have them all while the others idle.
        share = math.ceil(len(self._replies) / len(self.workers))
        alike = (each for each in tasks if not each.alone and each.batch_key == tasks[0].batch_key)
        batch = next(chunks(alike, lambda task: task.size, _BATCH_SIZE, min(max(share, 1), 64)))
        # A giant must not keep the replies of those before it.
        return batch[:-1] if len(batch) > 1 and batch[-1].size > _BATCH_SIZE else batch

    async def _run(self, worker: Worker, batch: list[Task], is_last: bool) -> None:
        first, timed_out = batch[0], False
        self.waiting = [task for task in self.waiting if task not in batch]
        worker.is_busy = True
        # Files that keep no other request from its answer need no trial, and so are read only once.
        worker.on_long = first.is_long or (first.characters is None and len(batch) == 1 and not is_last)
        on_trial = is_last and first.is_long and self.max_seconds > TRIAL_SECONDS
        try:
            async with asyncio.timeout(TRIAL_SECONDS if on_trial else self.max_seconds) as deadline:
                if worker.is_light and len(batch) == 1:
                    self._deadlines[first] = deadline
                to_read = math.inf if worker.on_long else TRIAL_SECONDS
                replies = await worker.call(answer, batch, self.count_busy(), to_read)
        except Crashed:
            replies = [unsummarized(first, Reply(500, _CRASHED))] if len(batch) == 1 else []
        except TimeoutError:
            timed_out = True
            is_awaited = len(batch) == 1 and self._is_open(first)
            replies = [Postponed() if on_trial else self._timed_out(first)] if is_awaited else []
        finally:
            self._deadlines.pop(first, None)
        for task, reply in zip_longest(batch, replies):
            if reply is None:  # Each is tried by itself, so that only the one at fault fails.
                task.alone = True
            elif isinstance(reply, Postponed):
                task.characters = reply.characters
            else:
                self._settle(task, reply)
        self.waiting[:0] = filter(self._is_open, batch)
        worker.is_busy = worker.on_long = False
        self._wake()
        if timed_out:
            await self._restart(worker)

    def _timed_out(self, task: Task) -> Reply:
        passed = f"passed this server's time limit of {self.max_seconds:g} seconds"
        console.warn(f"A request {passed}, and was stopped. {option('max_seconds')} sets the limit.")
        step = "Give fewer files at a time" if len(task.files) > 1 else "Split it into parts, and summarize each"
        return Reply(504, f"{task.subject} {passed}. {step}, or ask whoever runs the server for a higher limit.")

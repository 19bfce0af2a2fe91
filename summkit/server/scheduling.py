"""Which waiting requests go to which worker, in which batches."""

import asyncio
import math
from collections.abc import Callable, Coroutine, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Any

from summkit.runtime import console
from summkit.runtime.batching import chunks
from summkit.runtime.errors import SummkitError
from summkit.server.jobs import Job, Longer, Reply
from summkit.server.worker import Died, Worker

_BATCH_JOBS = 64
_BATCH_SIZE = 500_000
_SECONDS_TO_RETRY = 10
_TURN_SECONDS = 2.0
"""How long a job that may be long can have the last worker."""
_TURN_CHARACTERS = 500_000
_UNLOADED = "The model could not be loaded again. The server's log says why."
_CRASHED = "The worker ended while it summarized this. It may have run out of memory, or a file may have crashed it."


@dataclass(eq=False)
class _Ticket:
    job: Job
    reply: "asyncio.Future[Reply]"
    alone: bool = False
    """Whether it was in a batch on which a worker died or ran out of time."""
    counts_as_long: bool = False
    """While it runs."""

    def settle(self, reply: Reply) -> None:
        if not self.reply.done():  # Or its client has left.
            self.reply.set_result(reply)


class Queue:
    """One model's requests, the oldest first. Of several workers, one is kept for the short ones.

    What may prove short gets a brief turn on that one: unread files, and fairly long texts if the worker is light.
    Nothing waits for company: a batch is what arrived while the workers were busy.
    """

    def __init__(self, workers: Sequence[Worker], busy_in_all: Callable[[], int], max_seconds: float) -> None:
        self.workers = workers
        self.max_seconds = max_seconds
        self.running: dict[Worker, list[_Ticket]] = {}
        self._busy_in_all = busy_in_all
        self._waiting: list[_Ticket] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._broken: set[Worker] = set()
        self._stopped: set[Worker] = set()

    @property
    def ready(self) -> bool:
        return any(worker.ready for worker in self.workers)

    async def start(self) -> dict[str, Any]:
        """Returns the model's description."""
        first, *others = self.workers
        description = await first.start(quiet=False)  # Alone, so that a mistake or a download comes once.
        await asyncio.gather(*(worker.start() for worker in others))
        for worker in self.workers:
            self._begin(self._keep_alive(worker))
        return description

    async def submit(self, job: Job) -> Reply:
        """If it is cancelled while it waits, the job is never run."""
        ticket = _Ticket(job, asyncio.get_running_loop().create_future())
        self._waiting.append(ticket)
        self._hand_out()
        try:
            return await ticket.reply
        finally:
            if ticket in self._waiting:
                self._waiting.remove(ticket)

    async def close(self) -> None:
        """Anything is left only if the server was forced to stop."""
        for ticket in chain(self._waiting, *self.running.values()):
            ticket.settle(Reply(503, "The server was stopped."))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await asyncio.gather(*(worker.stop() for worker in self.workers))

    def _begin(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _keep_alive(self, worker: Worker) -> None:
        while True:
            await worker.ended()
            if worker not in self._broken | self._stopped:
                console.warn("A worker ended unexpectedly. Another takes its place.")
            self._stopped.discard(worker)
            try:
                await worker.start()
                self._broken.discard(worker)
            except (SummkitError, OSError) as error:
                if worker not in self._broken:
                    console.error(f"A model could not be loaded again: {error}")
                self._broken.add(worker)
            self._hand_out()
            await asyncio.sleep(_SECONDS_TO_RETRY if worker in self._broken else 0)

    def _hand_out(self) -> None:
        if len(self._broken) == len(self.workers):
            for ticket in self._waiting:
                ticket.settle(Reply(503, _UNLOADED))
        for worker in self.workers:
            on_long = sum(batch[0].counts_as_long for batch in self.running.values())
            is_last = on_long >= max(len(self.workers) - 1, 1)
            if worker.ready and worker not in self.running and (batch := self._next_batch(worker, is_last)):
                self._waiting = [ticket for ticket in self._waiting if ticket not in batch]
                self.running[worker] = batch
                job = batch[0].job
                # Files that keep no other request from its answer need no turn, and so are read only once.
                batch[0].counts_as_long = job.is_long or (job.characters is None and len(batch) == 1 and not is_last)
                self._begin(self._run(worker, batch, is_last))

    def _next_batch(self, worker: Worker, is_last: bool) -> list[_Ticket]:
        tickets = self._waiting
        if is_last:
            short = [each for each in tickets if not each.job.is_long]
            brief = [each for each in tickets if worker.is_light and (each.job.characters or 0) <= _TURN_CHARACTERS]
            if not short:
                return brief[:1]
            tickets = [each for each in short if each.job.characters is not None] or short
        if not tickets or (first := tickets[0]).alone:
            return tickets[:1]
        # No more than its share, or one worker would have them all while the others idle.
        share = math.ceil((len(self._waiting) + sum(map(len, self.running.values()))) / len(self.workers))
        alike = (ticket for ticket in tickets if not ticket.alone and ticket.job.goes_with(first.job))
        batch = next(chunks(alike, lambda ticket: ticket.job.size, _BATCH_SIZE, min(share, _BATCH_JOBS)))
        # A giant must not keep the replies of those before it.
        return batch[:-1] if len(batch) > 1 and batch[-1].job.size > _BATCH_SIZE else batch

    async def _run(self, worker: Worker, batch: list[_Ticket], is_last: bool) -> None:
        first = batch[0]
        on_trial = is_last and first.job.is_long and self.max_seconds > _TURN_SECONDS
        try:
            async with asyncio.timeout(_TURN_SECONDS if on_trial else self.max_seconds):
                turn = math.inf if first.counts_as_long else _TURN_SECONDS
                replies = await worker.answer([ticket.job for ticket in batch], self._busy_in_all(), turn)
        except Died:
            replies = [Reply(500, _CRASHED)] if len(batch) == 1 else []
        except TimeoutError:
            self._stopped.add(worker)
            replies = [Longer() if on_trial else self._timed_out()] if len(batch) == 1 else []
        for ticket, reply in zip_longest(batch, replies):
            if reply is None:  # Each is tried by itself, so that only the one at fault fails.
                ticket.alone = True
            elif isinstance(reply, Longer):
                ticket.job = replace(ticket.job, found_length=reply.characters)
            else:
                ticket.settle(reply)
        self._waiting[:0] = [ticket for ticket in batch if not ticket.reply.done()]
        del self.running[worker]
        self._hand_out()

    def _timed_out(self) -> Reply:
        limit = f"A request passed this server's time limit of {self.max_seconds:g} seconds, and was stopped."
        console.warn(f"{limit} --max-seconds sets the limit.")
        return Reply(504, f"{limit} Split the document, or start the server with a higher --max-seconds.")

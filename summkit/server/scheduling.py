"""Which waiting requests go to which worker, in which batches."""

import asyncio
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain

from summkit import console
from summkit.data.batching import chunks
from summkit.errors import SummkitError
from summkit.server.jobs import Job, Reply
from summkit.server.worker import Died, Worker

_BATCH_JOBS = 64
_BATCH_SIZE = 500_000
_CRASHED = "The worker ended while it summarized this. It may have run out of memory, or a file may have crashed it."


@dataclass(eq=False)
class _Ticket:
    job: Job
    reply: "asyncio.Future[Reply]"
    alone: bool = False
    """Whether it was in a batch on which a worker died."""

    def settle(self, reply: Reply) -> None:
        if not self.reply.done():  # Or its client has left.
            self.reply.set_result(reply)


class Queue:
    """One model's requests, the oldest first. Long ones never take the last of several workers.

    Nothing waits for company: a batch is what arrived while the workers were busy.
    """

    def __init__(self, workers: Sequence[Worker], busy_in_all: Callable[[], int]) -> None:
        self.workers = workers
        self.running: dict[Worker, list[_Ticket]] = {}
        self._busy_in_all = busy_in_all
        self._waiting: list[_Ticket] = []
        self._tasks: set[asyncio.Task[None]] = set()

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

    def _hand_out(self) -> None:
        for worker in self.workers:
            if worker not in self.running and (batch := self._next_batch()):
                self._waiting = [ticket for ticket in self._waiting if ticket not in batch]
                self.running[worker] = batch
                task = asyncio.create_task(self._run(worker, batch))
                self._tasks.add(task)
                task.add_done_callback(self._tasks.discard)

    def _next_batch(self) -> list[_Ticket]:
        on_long = sum(batch[0].job.is_long for batch in self.running.values())
        takes_long = on_long < max(len(self.workers) - 1, 1)
        first = next((ticket for ticket in self._waiting if takes_long or not ticket.job.is_long), None)
        if first is None or first.alone:
            return [first] if first else []
        # No more than its share, or one worker would have them all while the others idle.
        share = math.ceil((len(self._waiting) + sum(map(len, self.running.values()))) / len(self.workers))
        alike = (ticket for ticket in self._waiting if not ticket.alone and ticket.job.goes_with(first.job))
        batch = next(chunks(alike, lambda ticket: ticket.job.size, _BATCH_SIZE, min(share, _BATCH_JOBS)))
        # A giant must not keep the replies of those before it.
        return batch[:-1] if len(batch) > 1 and batch[-1].job.size > _BATCH_SIZE else batch

    async def _run(self, worker: Worker, batch: list[_Ticket]) -> None:
        try:
            replies = await worker.answer([ticket.job for ticket in batch], self._busy_in_all())
        except Died:
            console.warn("A worker ended unexpectedly. Another takes its place.")
            replies = [Reply(500, _CRASHED)]
            if len(batch) > 1:  # Each is tried by itself, so that only the one at fault fails.
                self._waiting[:0] = [ticket for ticket in batch if not ticket.reply.done()]
                for ticket in batch:
                    ticket.alone = True
                replies = []
        except (SummkitError, OSError) as error:
            console.error(f"A model could not be loaded again: {error}")
            replies = [Reply(503, "The model could not be loaded again. The server's log says why.")] * len(batch)
        for ticket, reply in zip(batch, replies, strict=False):
            ticket.settle(reply)
        del self.running[worker]
        self._hand_out()

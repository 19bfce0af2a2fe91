"""A process that holds one model, and both ends of the pipes to it.

In a thread, a long document would hold the interpreter's lock against /health, a parser's crash would end the server,
and every plugin would have to be safe for threads.
"""

import asyncio
import os
import pickle
import signal
import struct
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from typing import IO, Any

from summkit import console
from summkit.errors import SummkitError
from summkit.runtime.parcel import Parcel
from summkit.server.jobs import Job, Reply

_SIZE = struct.Struct("!Q")
# Unlike multiprocessing, this doesn't run the user's script again.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import work; work()"
_SECONDS_TO_END = 5


class Died(Exception):
    """The process ended before it answered."""


class Worker:
    """`parcel` opens to an `Answerer`. A process that has died is started again when it is next needed."""

    def __init__(self, parcel: Parcel) -> None:
        self.parcel = parcel
        self.loaded = False
        """Whether its last start succeeded."""
        self._process: asyncio.subprocess.Process | None = None

    async def start(self, quiet: bool = True) -> dict[str, Any]:
        """Returns the model's description."""
        self.loaded = False
        # Threads that spin while they wait would take the cores from the other workers.
        environment = {"OMP_WAIT_POLICY": "PASSIVE", **os.environ}
        pipe = asyncio.subprocess.PIPE
        # In a session of its own, Ctrl-C doesn't reach it, and it finishes what the server has accepted.
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", _PROGRAM, *sys.path),
            stdin=pipe,
            stdout=pipe,
            env=environment,
            start_new_session=True,
        )
        try:
            described = await self._exchange((self.parcel, quiet))
        except Died:
            raise SummkitError(
                "A worker ended while it loaded its model. If it gave no cause, memory may be short."
            ) from None
        if isinstance(described, str):
            await self.stop()
            raise SummkitError(described)
        self.loaded = True
        return described

    async def answer(self, jobs: Sequence[Job], busy: int) -> list[Reply]:
        if self._process is None or self._process.returncode is not None:
            await self.start()
        return await self._exchange((jobs, busy))

    async def stop(self, at_once: bool = False) -> None:
        process, self._process = self._process, None
        if process is None or process.stdin is None:
            return
        process.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), 0 if at_once else _SECONDS_TO_END)
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()

    async def _exchange(self, message: Any) -> Any:
        assert self._process and self._process.stdin and self._process.stdout
        try:
            self._process.stdin.write(_framed(message))
            await self._process.stdin.drain()
            (size,) = _SIZE.unpack(await self._process.stdout.readexactly(_SIZE.size))
            return pickle.loads(await self._process.stdout.readexactly(size))
        except (asyncio.IncompleteReadError, ConnectionError):
            await self.stop()
            raise Died from None
        except asyncio.CancelledError:
            await self.stop(at_once=True)
            raise


def work() -> None:
    """The process's own end. It runs until the server closes the pipe, or dies."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A service manager sends it to every process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_without, args=(os.getppid(),), daemon=True).start()
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a plugin prints must not get among the replies.
    with suppress(EOFError, BrokenPipeError), replies:
        parcel, quiet = _receive(sys.stdin.buffer)
        try:
            with console.collected_warnings() if quiet else nullcontext():
                answerer = parcel.open()
        except (SummkitError, OSError) as error:
            _send(replies, str(error))
            return
        _send(replies, answerer.describe())
        while True:
            _send(replies, answerer(*_receive(sys.stdin.buffer)))


def _end_without(server: int) -> None:
    """One that is at work would not see the pipe close."""
    while os.getppid() == server:
        time.sleep(1)
    os._exit(1)


def _framed(message: Any) -> bytes:
    content = pickle.dumps(message)
    return _SIZE.pack(len(content)) + content


def _send(pipe: IO[bytes], message: Any) -> None:
    pipe.write(_framed(message))
    pipe.flush()


def _receive(pipe: IO[bytes]) -> Any:
    if len(head := pipe.read(_SIZE.size)) < _SIZE.size:
        raise EOFError
    return pickle.loads(pipe.read(*_SIZE.unpack(head)))

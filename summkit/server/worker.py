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

from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.remote_call import RemoteCall
from summkit.server.jobs import Job, Longer, Reply

_SIZE = struct.Struct("!Q")
# Unlike multiprocessing, this doesn't run the user's script again.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import work; work()"
_SECONDS_TO_END = 5
_ENVIRONMENT = {
    # Threads that spin while they wait would take the cores from the other workers.
    "OMP_WAIT_POLICY": "PASSIVE",
    # torch keeps a kernel for each shape of batch, which seldom recurs. Its default of 1,024 takes 80 MB more.
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "64",
}


class Died(Exception):
    """The process ended before it answered."""


class Worker:
    """`parcel` opens to an `Answerer`."""

    def __init__(self, parcel: RemoteCall) -> None:
        self.parcel = parcel
        self._process: asyncio.subprocess.Process | None = None
        self._loaded = False
        self.is_light = False
        """Whether it costs little to stop and replace."""

    @property
    def ready(self) -> bool:
        return self._loaded and self._process is not None and self._process.returncode is None

    async def start(self, quiet: bool = True) -> dict[str, Any]:
        """Returns the model's description."""
        self._loaded = False
        pipe = asyncio.subprocess.PIPE
        # In a session of its own, Ctrl-C doesn't reach it, and it finishes what the server has accepted.
        self._process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-c", _PROGRAM, *sys.path),
            stdin=pipe,
            stdout=pipe,
            env=_ENVIRONMENT | os.environ,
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
        self._loaded = True
        description, self.is_light = described
        return description

    async def answer(self, jobs: Sequence[Job], busy: int, turn: float) -> list[Reply | Longer]:
        """Cancelling this ends the process."""
        return await self._exchange((jobs, busy, turn))

    async def ended(self) -> None:
        if self._process:
            await self._process.wait()

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process is None or process.stdin is None:
            return
        process.stdin.close()
        with suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), _SECONDS_TO_END)
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()

    async def _exchange(self, message: Any) -> Any:
        process = self._process
        assert process and process.stdin and process.stdout
        try:
            process.stdin.write(_framed(message))
            await process.stdin.drain()
            (size,) = _SIZE.unpack(await process.stdout.readexactly(_SIZE.size))
            return pickle.loads(await process.stdout.readexactly(size))
        except (asyncio.IncompleteReadError, ConnectionError, asyncio.CancelledError) as error:
            self._loaded &= process is not self._process
            with suppress(ProcessLookupError):
                process.kill()
            if isinstance(error, asyncio.CancelledError):
                raise
            raise Died from None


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
        _send(replies, (answerer.describe(), answerer.is_light()))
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

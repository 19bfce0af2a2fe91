"""A child process that calls functions for this one, and never outlives it."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any, NamedTuple

# Unlike multiprocessing, this doesn't run the user's script again.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import work; work()"
_LOST = (EOFError, OSError, pickle.UnpicklingError)
_replies: IO[bytes]


class Crashed(Exception):
    """The process ended before it answered."""


class _Report(NamedTuple):
    values: tuple[Any, ...]


class Child(subprocess.Popen[bytes]):
    def __init__(self, **options: Any) -> None:
        command, pipe = [sys.executable, "-c", _PROGRAM, *map(os.path.abspath, sys.path)], subprocess.PIPE
        # In a session of its own, Ctrl-C doesn't reach it, and the parent decides when it ends.
        super().__init__(command, stdin=pipe, stdout=pipe, start_new_session=True, **options)

    def call(self, function: Callable[..., Any], *arguments: Any, listener: Callable[..., None] | None = None) -> Any:
        """Call a function that the child can import. An exception in it ends the child.

        `listener` gets what the function passes to `report` on its way.
        """
        assert self.stdin and self.stdout
        try:
            _send(self.stdin, (function, arguments))
            while isinstance(reply := pickle.load(self.stdout), _Report) and listener:
                listener(*reply.values)
            return reply
        except _LOST:
            raise Crashed from None

    def kill(self) -> None:
        """Kill it, with the programs that it has started."""
        if sys.platform != "win32" and self.returncode is None:
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        super().kill()

    def stop(self, seconds: float = 0) -> None:
        """Give it that long to clean up and end by itself, and then kill it."""
        with suppress(OSError, subprocess.TimeoutExpired):
            self.communicate(timeout=seconds)
        with suppress(OSError), self:
            self.kill()


def work() -> None:
    """Answer calls, in the child, until the parent closes the pipe."""
    global _replies
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # A service manager sends it to every process.
    end_with(os.getppid())
    _replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the replies.
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError), _replies:
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            _send(_replies, function(*arguments))
            del arguments  # They may be a user's document.


def report(*values: Any) -> None:
    """In the child, pass values to the listener of the call that is being answered."""
    _send(_replies, _Report(values))


def end_with(parent: int) -> None:
    """End this process once its parent is gone. One that is at work would not see a pipe close."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        if sys.platform != "win32" and os.getpgrp() == os.getpid():  # The programs that it has started end with it.
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()

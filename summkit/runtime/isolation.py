"""Calling a parser in another process, where it can be stopped, and where its crash is only an error.

The process starts at the first call and stays for the next. Threads take turns at it.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TypeVar

from summkit.runtime import console
from summkit.runtime.locks import Lock

T = TypeVar("T")

# Unlike multiprocessing, this doesn't run the user's script again.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import work; work()"
_SECONDS_TO_LOOK = 0.01
_KEPT_BYTES = 300_000_000

_turn = Lock()
_processes: dict[int, subprocess.Popen[bytes]] = {}
"""By the id of their parent, so that a fork leaves its parent's alone."""
_is_isolated = False
_checks: list[Callable[[], None]] = []


class Crashed(Exception):
    """The process ended before it answered."""


def isolated(function: Callable[..., T], *arguments: Any) -> T:
    """Call a function that the other process can import. Its warnings and its exception arrive here."""
    if _is_isolated:
        return function(*arguments)
    with _turn:
        process = _process()
        assert process.stdin and process.stdout
        is_last = True
        try:
            _send(process.stdin, (function, arguments))
            result, warnings, is_last = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Crashed("its reader crashed, or ran out of memory") from None
        finally:
            if is_last:
                _stop()
    for warning in warnings:
        console.warn(warning)
    if isinstance(result, Exception):
        raise result
    return result


@contextmanager
def watched(check: Callable[[], None]) -> Iterator[None]:
    """In an isolated call, run `check` again and again beside the block. What it raises ends the call."""
    _checks.append(check)
    try:
        yield
    finally:
        _checks.remove(check)


def memory() -> int:
    """The bytes that this process holds."""
    import psutil

    return psutil.Process().memory_info().rss


def _process() -> subprocess.Popen[bytes]:
    if (process := _processes.get(os.getpid())) and process.poll() is None:
        return process
    _stop()
    command = [sys.executable, "-c", _PROGRAM, *map(os.path.abspath, sys.path)]
    pipe, root = subprocess.PIPE, os.path.sep  # Windows can't delete the folder that a process is in.
    _processes[os.getpid()] = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=root, start_new_session=True)
    return _processes[os.getpid()]


@atexit.register
def _stop() -> None:
    if process := _processes.pop(os.getpid(), None):
        with suppress(OSError), process:
            process.kill()
            process.wait()


def work() -> None:
    """The other process's own end."""
    global _is_isolated
    _is_isolated = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies, answering, busy = os.fdopen(os.dup(1), "wb"), threading.Lock(), threading.Event()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # What a library prints must not get among the replies.

    def watch(parent: int) -> None:
        """Parsers in C let other threads run, but can't be interrupted."""
        try:
            while busy.wait() and os.getppid() == parent:
                with answering:
                    for check in _checks[:]:
                        try:
                            check()
                        except Exception as error:
                            _send(replies, (error, [], True))
                            os._exit(1)
                time.sleep(_SECONDS_TO_LOOK)
        finally:
            os._exit(1)

    threading.Thread(target=watch, args=(os.getppid(),), daemon=True).start()
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            function, arguments = pickle.load(sys.stdin.buffer)
            busy.set()
            with console.collected_warnings() as warnings:
                try:
                    result = function(*arguments)
                except Exception as error:
                    result = error
            busy.clear()
            with answering:
                _send(replies, (result, warnings, memory() > _KEPT_BYTES))
            del arguments, result
    os._exit(0)


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()

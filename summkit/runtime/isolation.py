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
from functools import partial
from typing import IO, Any, TypeVar

from summkit.runtime import console
from summkit.runtime.locks import Lock

T = TypeVar("T")

# Unlike multiprocessing, this doesn't run the user's script again.
_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; from {__name__} import work; work()"
_CHECK_SECONDS = 0.01
_MOST_IDLE_BYTES = 300_000_000

_turn = Lock()
_processes: dict[int, subprocess.Popen[bytes]] = {}
"""The key is the id of the calling process, so that a fork leaves its parent's process alone."""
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
            _send(process.stdin, partial(function, *arguments))
            result, warnings, is_last = pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise Crashed("its reader crashed, or ran out of memory") from None
        finally:
            if is_last:
                stop()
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
    """Return the bytes that this process holds."""
    import psutil

    return psutil.Process().memory_info().rss


def _process() -> subprocess.Popen[bytes]:
    if (process := _processes.get(os.getpid())) is None or process.poll() is not None:
        stop()
        command = [sys.executable, "-c", _PROGRAM, *map(os.path.abspath, sys.path)]
        pipe, root = subprocess.PIPE, os.path.sep  # Windows can't delete the folder that a process is in.
        _processes[os.getpid()] = subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=root, start_new_session=True)
    return _processes[os.getpid()]


@atexit.register
def stop() -> None:
    """End the other process. The next call starts a new one."""
    if process := _processes.pop(os.getpid(), None):
        with suppress(OSError), process:
            process.kill()
            process.wait()


def work() -> None:
    """Answer calls in the other process, until the caller closes the pipe or dies."""
    global _is_isolated
    _is_isolated = True
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies, answering, busy = os.fdopen(os.dup(1), "wb"), threading.Lock(), threading.Event()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # What a library prints must not get among the replies.

    def watch(parent: int) -> None:
        """Run the checks. Parsers in C let this thread run, but can be stopped only by ending the process."""
        try:
            while busy.wait() and os.getppid() == parent:
                with answering:
                    if failure := next(filter(None, map(_outcome, _checks[:])), None):
                        _send(replies, (failure, [], True))
                        os._exit(1)
                time.sleep(_CHECK_SECONDS)
        finally:
            os._exit(1)

    threading.Thread(target=watch, args=(os.getppid(),), daemon=True).start()
    with suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            call = pickle.load(sys.stdin.buffer)
            busy.set()
            with console.collected_warnings() as warnings:
                result = _outcome(call)
            busy.clear()
            with answering:
                _send(replies, (result, warnings, memory() > _MOST_IDLE_BYTES))
            del call, result
    os._exit(0)


def _outcome(call: Callable[[], Any]) -> Any:
    try:
        return call()
    except Exception as error:
        return error


def _send(pipe: IO[bytes], message: Any) -> None:
    pickle.dump(message, pipe)
    pipe.flush()

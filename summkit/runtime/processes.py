"""`map` over several processes."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import partial
from itertools import chain, islice
from typing import Any

from summkit.runtime import console
from summkit.runtime.errors import SummkitError
from summkit.runtime.remote_call import RemoteCall

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Calls a function on each item, as `map` does here, in the same order but on any machine that sees the cache."""

# Starting fresh processes takes about as long as this many jobs.
_FEW_JOBS = 4

_forked_function: Any = None


def local_map(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """Use this machine's cores, without Ray."""
    import loky

    return (forked_map if can_fork() else _spawned_map)(function, items, loky.cpu_count())


def can_fork() -> bool:
    """Other systems' libraries don't survive it, and Ray's threads may not."""
    ray = sys.modules.get("ray")
    if sys.platform != "linux" or multiprocessing.current_process().daemon or (ray and ray.is_initialized()):
        return False
    return threading.current_thread() is threading.main_thread() and not _other_threads_at_work()


def _other_threads_at_work() -> bool:
    """Whether the caller's other threads are in summkit. In a fork, any library's lock that they hold stays shut."""
    frames, ours = sys._current_frames(), ("summkit", threading.current_thread().name)
    others = (each for each in threading.enumerate() if not (each.daemon or each.name.startswith(ours)))
    stacks = (traceback.walk_stack(frames[each.ident]) for each in others if each.ident in frames)
    return any(frame.f_globals.get("__name__", "").startswith("summkit.") for frame, _ in chain.from_iterable(stacks))


def forked_map(function: Callable[[Any], Any], items: Iterable[Any], processes: int) -> Iterator[Any]:
    """In copies of this process, which start at once and share its memory, so `function` may hold a model.

    As in torch's data loaders, each copy has one thread and must leave the GPU alone. What it changes is lost.
    """
    items = iter(items)
    head = list(islice(items, processes))
    if len(head) < 2 or not can_fork():
        yield from map(function, chain(head, items))
        return
    pool = ProcessPoolExecutor(len(head), multiprocessing.get_context("fork"), _become_copy, (function,))
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # That this process has threads.
            pool.submit(os.getpid)
        yield from bounded(lambda item: pool.submit(_call_forked, item), chain(head, items), 2 * len(head))
    finally:
        pool.shutdown(cancel_futures=True)


def _become_copy(function: Callable[[Any], Any]) -> None:
    global _forked_function
    _forked_function = function
    gc.freeze()  # Collecting the parent's garbage would copy its pages, and could free a tensor on its GPU.
    console.leave_bars_to_parent()
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(1)
    os.environ.update(OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and the parent does the talking.

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()


def _call_forked(item: Any) -> Any:
    return attempt(partial(_forked_function, item))


def _spawned_map(function: Callable[[Any], Any], items: Iterable[Any], processes: int) -> Iterator[Any]:
    import loky

    items = iter(items)
    head = list(islice(items, max(processes, _FEW_JOBS + 1)))
    if len(head) <= _FEW_JOBS or processes == 1:
        yield from map(function, chain(head, items))
        return
    # Unlike multiprocessing, loky doesn't run the user's script again in each process.
    pool = loky.ProcessPoolExecutor(min(processes, len(head)), timeout=30, env={"OMP_NUM_THREADS": "1"})
    try:
        calls = (RemoteCall(function, item).open for item in chain(head, items))
        yield from bounded(partial(pool.submit, attempt), calls, 2 * processes)
    finally:
        pool.shutdown(kill_workers=True)


def attempt(call: Callable[[], Any]) -> Any:
    """A user's mistake is returned, so that it arrives without a remote traceback around it."""
    try:
        return call()
    except (SummkitError, OSError) as error:
        return error


def bounded(submit: Callable[[Any], Future[Any]], items: Iterable[Any], limit: int) -> Iterator[Any]:
    """The results, in order. At most `limit` items are in memory at a time, however many there are."""
    items = iter(items)
    running: deque[Future[Any]] = deque()
    while True:
        for item in islice(items, limit - len(running)):
            running.append(_or_failure(partial(submit, item)))
        if not running:
            return
        if isinstance(result := _or_failure(running.popleft().result), Exception):
            raise result
        yield result


def _or_failure(call: Callable[[], Any]) -> Any:
    try:
        return call()
    except Exception as error:
        raise SummkitError(
            f"One of the processes that share the work failed, or ran out of memory: {error}\n"
            "Finished shards and checkpoints are kept. With --debug, the error has its traceback."
        ) from error

"""`map` over several processes."""

import gc
import os
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from functools import partial
from itertools import chain, islice
from multiprocessing import current_process, get_context
from typing import Any

from summkit.runtime import console
from summkit.runtime.background import submitted
from summkit.runtime.child import end_with
from summkit.runtime.errors import SummkitError, caller, option
from summkit.runtime.remote_call import RemoteCall

Map = Callable[[Callable[[Any], Any], Iterable[Any]], Iterable[Any]]
"""Calls a function on each item, as `map` does here, in the same order but on any machine that sees the cache."""

_forked_function: Any = None


def local_map(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """Map over this machine's cores, without Ray."""
    import loky

    return (forked_map if can_fork() else _spawned_map)(function, items, loky.cpu_count())


def can_fork() -> bool:
    """Tell whether forking is safe. Outside Linux libraries don't survive it, and Ray's threads may not."""
    ray = sys.modules.get("ray")
    if sys.platform != "linux" or current_process().daemon or (ray and ray.is_initialized()):
        return False
    return threading.current_thread() is threading.main_thread() and not _other_threads_at_work()


def _other_threads_at_work() -> bool:
    """Tell whether the caller's other threads are in summkit. In a fork, a library's lock that they hold stays shut."""
    frames = sys._current_frames()
    ours = ("summkit", threading.current_thread().name)
    others = (each for each in threading.enumerate() if not (each.daemon or each.name.startswith(ours)))
    stacks = (traceback.walk_stack(frames[each.ident]) for each in others if each.ident in frames)
    return any(frame.f_globals.get("__name__", "").startswith("summkit.") for frame, _ in chain.from_iterable(stacks))


def forked_map(function: Callable[[Any], Any], items: Iterable[Any], processes: int) -> Iterator[Any]:
    """Map over copies of this process, which start at once and share its memory, so `function` may hold a model.

    As in torch's data loaders, each copy has one thread and must leave the GPU alone. What it changes is lost.
    """
    items = iter(items)
    head = list(islice(items, processes))
    if len(head) < 2 or not can_fork():
        yield from map(function, chain(head, items))
        return
    pool = ProcessPoolExecutor(len(head), get_context("fork"), _become_copy, (function, os.getpid()))
    try:
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # That this process has threads.
            pool.submit(os.getpid)
        yield from bounded(lambda item: pool.submit(_call_forked, item), chain(head, items), 2 * len(head))
    finally:
        pool.shutdown(cancel_futures=True)


def use_threads(count: int) -> None:
    """Set torch's threads, whether it is imported already or only later."""
    os.environ["OMP_NUM_THREADS"] = str(count)
    if torch := sys.modules.get("torch"):
        torch.set_num_threads(count)


def _become_copy(function: Callable[[Any], Any], parent: int) -> None:
    global _forked_function
    _forked_function = function
    gc.freeze()  # Collecting the parent's garbage would copy its pages, and could free a tensor on its GPU.
    console.leave_bars_to_parent()
    use_threads(1)
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it at once, and the parent does the talking.
    end_with(parent)


def _call_forked(item: Any) -> Any:
    return attempt(partial(_forked_function, item))


def _spawned_map(function: Callable[[Any], Any], items: Iterable[Any], processes: int) -> Iterator[Any]:
    import loky

    items = iter(items)
    head = list(islice(items, max(processes, 5)))
    if len(head) < 5 or processes == 1:  # Starting fresh processes takes about as long as four jobs.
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
    """Make the call, and return a user's mistake as its result, so that it arrives without a remote traceback."""
    try:
        return call()
    except (SummkitError, OSError) as error:
        return error


def bounded(submit: Callable[[Any], Future[Any]], items: Iterable[Any], limit: int) -> Iterator[Any]:
    """Yield the results of `submitted`, and raise what `attempt` returned in the place of one."""
    for future in submitted(partial(_or_failure, submit), items, limit):
        if isinstance(result := _or_failure(future.result), Exception):
            raise result
        yield result


def _or_failure(function: Callable[..., Any], *arguments: Any) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        traceback_hint = f" With {option('debug')}, the error has its traceback." if caller() == "command" else ""
        raise SummkitError(
            f"One of the processes that share the work failed, or ran out of memory: {error}\n"
            f"Finished shards and checkpoints are kept.{traceback_hint}"
        ) from error

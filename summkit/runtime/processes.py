"""`map` over several processes, for preparing a corpus."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from itertools import chain, islice
from typing import Any

from summkit.errors import SummkitError
from summkit.runtime.parcel import Parcel

# Starting processes takes about as long as this many jobs.
_FEW_JOBS = 4
# Past this, the one process that reads the source is the limit.
_MOST_LOCAL_PROCESSES = 8


def local_map(function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
    """Use this machine's cores, without Ray."""
    import loky

    items = iter(items)
    head = list(islice(items, _FEW_JOBS + 1))
    processes = min(loky.cpu_count(), _MOST_LOCAL_PROCESSES)
    if len(head) <= _FEW_JOBS or processes == 1:
        yield from map(function, chain(head, items))
        return
    # Unlike multiprocessing, loky doesn't run the user's script again in each process.
    pool = loky.ProcessPoolExecutor(processes, timeout=30, env={"OMP_NUM_THREADS": "1"})
    try:
        yield from bounded(lambda parcel: pool.submit(attempt, parcel), function, chain(head, items), 2 * processes)
    finally:
        pool.shutdown(kill_workers=True)


def attempt(parcel: Parcel) -> Any:
    """A user's mistake is returned, so that it arrives without a remote traceback around it."""
    try:
        return parcel.open()
    except (SummkitError, OSError) as error:
        return error


def bounded(
    submit: Callable[[Parcel], Future[Any]], function: Callable[[Any], Any], items: Iterable[Any], limit: int
) -> Iterator[Any]:
    """At most `limit` items are in memory at a time, however many there are."""
    items = iter(items)
    running: deque[Future[Any]] = deque()
    while True:
        running.extend(submit(Parcel(function, item)) for item in islice(items, limit - len(running)))
        if not running:
            return
        try:
            result = running.popleft().result()
        except Exception as error:
            raise SummkitError(
                f"A process failed while preparing the data, or ran out of memory: {error}\n"
                "Running the command again continues from the finished shards."
            ) from error
        if isinstance(result, Exception):
            raise result
        yield result

"""The models that a server was started with, each with its queue and its workers."""

import asyncio
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from os import PathLike, fspath
from pickle import PicklingError
from typing import Any

from summkit.api import using
from summkit.runtime.errors import SummkitError, caller, suggest
from summkit.runtime.remote_call import RemoteCall
from summkit.server.scheduling import Queue, Worker
from summkit.server.worker import Answerer
from summkit.summarizer import Summarizer
from summkit.summarizer.models.locations import CHAT_PREFIX, stamps, whereabouts
from summkit.summarizer.ranking import DEFAULT_METHOD

Name = str | PathLike[str]
Served = Name | Sequence[Name] | Mapping[str, Name | Summarizer]


class Models:
    """`loading` has the keywords of `summkit.load`."""

    def __init__(
        self, models: Served, loading: dict[str, Any], verifier: str | None, workers: int, max_seconds: float
    ) -> None:
        named = _named(models) or {DEFAULT_METHOD: DEFAULT_METHOD}
        given = any(value not in (None, {}, "auto") for value in loading.values())
        if given and all(isinstance(model, Summarizer) for model in named.values()):
            raise SummkitError("overrides, device, precision and endpoint are for models that are given by name.")
        # Where no model is a chat model, loading says what is wrong with an endpoint.
        chats = [name for name, model in named.items() if str(model).startswith(CHAT_PREFIX)] or named
        self.queues: dict[str, Queue] = {}
        self.descriptions: list[Any] = []
        for name, model in named.items():
            own = loading if name in chats else loading | {"endpoint": None}
            try:
                build = RemoteCall(_answerer, name, model, own, _stamps(model), verifier)
            except (TypeError, PicklingError) as error:
                raise SummkitError(f"'{name}' can't be copied to a worker ({error}). Give it by name.") from error
            self.queues[name] = Queue([Worker(build) for _ in range(workers)], self._count_busy, max_seconds)

    @property
    def ready(self) -> bool:
        return bool(self.descriptions) and all(any(w.ready for w in queue.workers) for queue in self.queues.values())

    def queue(self, name: str | None) -> Queue:
        """Look up a request's model. No request can have one loaded."""
        if name is not None and name not in self.queues:
            fix = "Reload the page to see those it has." if caller() == "page" else suggest(name[:100], self.queues)
            raise SummkitError(f"This server has no model '{name[:100]}'. {fix}")
        return self.queues[name or next(iter(self.queues))]

    @asynccontextmanager
    async def loaded(self) -> AsyncIterator[None]:
        try:
            self.descriptions = [await queue.start() for queue in self.queues.values()]
            yield
        finally:
            self.descriptions = []
            await asyncio.gather(*(queue.close() for queue in self.queues.values()))

    def _count_busy(self) -> int:
        return sum(worker.is_busy for queue in self.queues.values() for worker in queue.workers)


def _named(models: Served) -> Mapping[str, Name | Summarizer]:
    if isinstance(models, Mapping):
        return models
    listed: Sequence[Any] = models if isinstance(models, list | tuple) else [models]
    if not all(isinstance(model, str | PathLike) for model in listed):
        raise SummkitError('A loaded summarizer needs a name to be asked for by: pass {"name": summarizer}.')
    return {fspath(model): model for model in listed}


def _stamps(model: Name | Summarizer) -> object:
    return None if isinstance(model, Summarizer) else stamps(whereabouts(fspath(model)))


def _answerer(name: str, model: Any, loading: dict[str, Any], at_start: object, verifier: str | None) -> Answerer:
    if _stamps(model) != at_start:  # The workers would answer differently.
        raise SummkitError(f"The files of {fspath(model)} have changed since the server started. Start it again.")
    return Answerer(name, model if isinstance(model, Summarizer) else using.load(model, **loading), verifier)

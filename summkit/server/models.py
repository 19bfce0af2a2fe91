"""The models that a server was started with, each with its workers."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from os import PathLike, fspath
from pickle import PicklingError
from typing import Any

from summkit.api import using
from summkit.runtime.errors import SummkitError, suggest
from summkit.runtime.remote_call import RemoteCall
from summkit.server.answering import Answerer
from summkit.server.scheduling import Queue
from summkit.server.worker import Worker
from summkit.summarizer import Summarizer
from summkit.summarizer.models.locations import CHAT_PREFIX, stamps, whereabouts
from summkit.summarizer.ranking import DEFAULT_METHOD

Name = str | PathLike[str]
Served = Name | Sequence[Name] | Mapping[str, Name | Summarizer]
"""What `summkit.load` takes, a list of such, or those and loaded summarizers under names of their own."""


class Models:
    def __init__(
        self,
        models: Served,
        workers: int,
        verifier: str | None,
        endpoint: str | None,
        max_seconds: float = math.inf,
        **how: Any,
    ) -> None:
        named = _named(models)
        given = endpoint or any(value not in (None, {}, "auto") for value in how.values())
        if given and all(isinstance(model, Summarizer) for model in named.values()):
            raise SummkitError("overrides, device, precision and endpoint are for models that are given by name.")
        # Where no model is a chat model, loading says what is wrong with an endpoint.
        chats = [name for name, model in named.items() if str(model).startswith(CHAT_PREFIX)] or named
        self.queues: dict[str, Queue] = {}
        for name, model in named.items():
            load = partial(_loaded, model, _stamps(model), endpoint=endpoint if name in chats else None, **how)
            parcel = _parcel(name, load, verifier)
            self.queues[name] = Queue([Worker(parcel) for _ in range(workers)], self._busy, max_seconds)
        self.descriptions: list[dict[str, Any]] = []

    @property
    def ready(self) -> bool:
        return bool(self.descriptions) and all(queue.ready for queue in self.queues.values())

    def queue(self, name: str | None) -> Queue:
        """A request's model is only ever looked up here, and never loaded."""
        if name is not None and name not in self.queues:
            raise SummkitError(f"This server has no model '{name[:100]}'. {suggest(name[:100], self.queues)}")
        return self.queues[name or next(iter(self.queues))]

    @asynccontextmanager
    async def loaded(self) -> AsyncIterator[None]:
        try:
            self.descriptions = [await queue.start() for queue in self.queues.values()]
            yield
        finally:
            self.descriptions = []
            await asyncio.gather(*(queue.close() for queue in self.queues.values()))

    def _busy(self) -> int:
        return sum(len(queue.running) for queue in self.queues.values())


def _named(models: Served) -> Mapping[str, Name | Summarizer]:
    if not isinstance(models, Mapping):
        listed: Sequence[Any] = models if isinstance(models, list | tuple) else [models]
        if not all(isinstance(model, str | PathLike) for model in listed):
            raise SummkitError('A loaded summarizer needs a name to be asked for by: pass {"name": summarizer}.')
        models = {fspath(model): model for model in listed}
    return models or {DEFAULT_METHOD: DEFAULT_METHOD}


def _stamps(model: Name | Summarizer) -> object:
    return None if isinstance(model, Summarizer) else stamps(whereabouts(fspath(model)))


def _loaded(model: Name | Summarizer, at_start: object, **how: Any) -> Summarizer:
    if isinstance(model, Summarizer):
        return model
    if _stamps(model) != at_start:  # The workers would answer differently.
        raise SummkitError(f"The files of {fspath(model)} have changed since the server started. Start it again.")
    return using.load(model, **how)


def _parcel(name: str, load: Callable[[], Summarizer], verifier: str | None) -> RemoteCall:
    try:
        return RemoteCall(Answerer, name, load, verifier)
    except (TypeError, PicklingError) as error:
        raise SummkitError(f"'{name}' can't be copied to a worker ({error}). Give its name or its folder.") from error

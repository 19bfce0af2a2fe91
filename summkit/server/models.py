"""The models that a server was started with, each with its workers."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from functools import partial
from os import PathLike, fspath
from pickle import PicklingError
from typing import Any

from summkit.api import using
from summkit.errors import SummkitError, suggest
from summkit.runtime.parcel import Parcel
from summkit.server.answering import Answerer
from summkit.server.scheduling import Queue
from summkit.server.worker import Worker
from summkit.summarizer import Summarizer
from summkit.summarizer.locations import CHAT_PREFIX
from summkit.summarizer.method import DEFAULT_METHOD

Name = str | PathLike[str]
Served = Name | Sequence[Name] | Mapping[str, Name | Summarizer]
"""What `summkit.load` takes, a list of such, or those and loaded summarizers under names of their own."""


class Models:
    def __init__(self, models: Served, workers: int, verifier: str | None, endpoint: str | None, **how: Any) -> None:
        named = _named(models)
        # Where no model is a chat model, loading says what is wrong with an endpoint.
        chats = [name for name, model in named.items() if str(model).startswith(CHAT_PREFIX)] or named
        self.queues: dict[str, Queue] = {}
        for name, model in named.items():
            load = partial(_loaded, model, endpoint=endpoint if name in chats else None, **how)
            parcel = _parcel(name, load, verifier)
            self.queues[name] = Queue([Worker(parcel) for _ in range(workers)], self._busy)
        self.descriptions: list[dict[str, Any]] = []

    @property
    def ready(self) -> bool:
        return bool(self.descriptions) and all(any(w.loaded for w in each.workers) for each in self.queues.values())

    def queue(self, name: str | None) -> Queue:
        """A request's model is only ever looked up here, and never loaded."""
        if name is not None and name not in self.queues:
            raise SummkitError(f"This server has no model '{name[:100]}'. {suggest(name[:100], self.queues)}")
        return self.queues[name or next(iter(self.queues))]

    @asynccontextmanager
    async def loaded(self) -> AsyncIterator[None]:
        try:
            for queue in self.queues.values():
                # One after another, so that a mistake or a download comes once.
                first, *others = queue.workers
                description = await first.start(quiet=False)
                await asyncio.gather(*(worker.start() for worker in others))
                self.descriptions = [*self.descriptions, description]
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


def _loaded(model: Name | Summarizer, **how: Any) -> Summarizer:
    return model if isinstance(model, Summarizer) else using.load(model, **how)


def _parcel(name: str, load: Callable[[], Summarizer], verifier: str | None) -> Parcel:
    try:
        return Parcel(Answerer, name, load, verifier)
    except (TypeError, PicklingError) as error:
        raise SummkitError(f"'{name}' can't be copied to a worker ({error}). Give its name or its folder.") from error

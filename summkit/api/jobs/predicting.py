"""What `summarize` and `evaluate` share: a model, here or on workers."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import filterfalse
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from summkit.config.overrides import Overrides
from summkit.config.plugin_code import plugin_code
from summkit.documents.example import Example
from summkit.documents.own_output import is_own_output
from summkit.runtime.errors import SummkitError
from summkit.runtime.version import __version__
from summkit.summarizer import Options, Summarizer, Summary
from summkit.summarizer.batches import UsageCounter, predict
from summkit.summarizer.models.loading import deciding, load_summarizer, server_of
from summkit.summarizer.models.locations import fingerprint, is_checkpoint, whereabouts
from summkit.summarizer.ranking import DEFAULT_METHOD


class Predictor:
    """Loads the model at once, so that a mistake in naming it comes before any data is read."""

    def __init__(
        self,
        model: str | PathLike[str] | Summarizer | None,
        overrides: Overrides,
        device: str | None,
        precision: str | None,
        workers: int | None,
        address: str | None,
        endpoint: str | None,
        options: Options,
    ) -> None:
        self.remote = bool(address or (workers or 1) > 1)
        if self.remote and endpoint:
            raise SummkitError("A server needs no workers. For more requests at once, add --set model.concurrency=N.")
        self.options = options
        self.tab = UsageCounter()
        self.workers = workers
        self.address = address
        self.files: list[Path] = []
        """The model's own, which no output may replace."""
        if isinstance(model, Summarizer):
            if self.remote or overrides or endpoint or device or precision:
                raise SummkitError(
                    "A summarizer that is loaded stays as and where it is. For overrides, endpoint, device, precision "
                    "or workers, pass its name or its folder."
                )
            self.summarizer, self.name = model, type(model).__name__.lower()
            return
        device, precision = device or "auto", precision or "auto"
        self.name = fspath(model or DEFAULT_METHOD)
        self.summarizer = load_summarizer(self.name, overrides, "cpu" if self.remote else device, precision, endpoint)
        where = whereabouts(self.name)
        self.device = device if isinstance(where, Path) or is_checkpoint(self.name) else "cpu"
        self.load = partial(load_summarizer, where, overrides, device, precision)
        self.files = _files_of(self.name)
        named = (each for each in (*overrides.values(), options.verifier) if isinstance(each, str | PathLike))
        models = [fingerprint(fspath(each)) for each in (self.name, *named)]
        self.settings: list[Any] = [__version__, models, repr(deciding(overrides)), precision, server_of(endpoint)]
        """What decides the summaries."""
        self.settings += [options.given, plugin_code()]

    def __call__(self, examples: Iterable[Example]) -> Iterator[tuple[Example, Summary]]:
        try:
            for example, summary in (self._on_workers if self.remote else self._here)(examples):
                self.tab.add(summary)
                yield example, summary
        finally:
            self.tab.report()

    def _here(self, examples: Iterable[Example]) -> Iterator[tuple[Example, Summary]]:
        return predict(self.summarizer, examples, self.options)

    def _on_workers(self, examples: Iterable[Example]) -> Iterator[tuple[Example, Summary]]:
        from summkit.runtime.devices.choices import device_name
        from summkit.training.distributed.inference import predict_on_workers

        where = self.workers, self.address, device_name(self.device)
        return predict_on_workers(self.load, examples, self.options, *where)


def _files_of(model: str) -> list[Path]:
    """Return the folder of the model's weights, and the records of the run around it."""
    where = whereabouts(model)
    if not isinstance(where, Path):
        return []
    return [where, *filterfalse(is_own_output, Path(model).expanduser().glob("*.json*"))]

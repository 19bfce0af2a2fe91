"""What `summarize` and `evaluate` share: a model, here or on workers."""

from collections.abc import Iterable, Iterator
from functools import partial
from os import PathLike, fspath
from pathlib import Path

from summkit.config.overrides import Overrides
from summkit.data.example import Example
from summkit.errors import SummkitError
from summkit.evaluation.predict import Tab, predict
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.checking import Checking
from summkit.summarizer.loading import deciding, load_summarizer
from summkit.summarizer.locations import is_checkpoint, stamps, whereabouts
from summkit.summarizer.method import DEFAULT_METHOD, versions_of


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
        endpoint: str | None = None,
        checking: Checking = Checking(),
    ) -> None:
        self.remote = bool(address or (workers or 1) > 1)
        if self.remote and endpoint:
            raise SummkitError("A server needs no workers. For more requests at once, add --set model.concurrency=N.")
        self.checking = checking
        self.tab = Tab()
        self.workers = workers
        self.address = address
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
        self.settings = [str(where), stamps(where), repr(deciding(overrides)), precision, versions_of(self.summarizer)]
        """What decides the summaries."""
        self.settings += [checking.settings] if checking else []

    def __call__(self, examples: Iterable[Example], length: Length) -> Iterator[tuple[Example, Summary]]:
        try:
            for example, summary in (self._on_workers if self.remote else self.here)(examples, length):
                self.tab.add(summary)
                yield example, summary
        finally:
            self.tab.report()

    def here(self, examples: Iterable[Example], length: Length) -> Iterator[tuple[Example, Summary]]:
        return predict(self.summarizer, examples, length, self.checking)

    def _on_workers(self, examples: Iterable[Example], length: Length) -> Iterator[tuple[Example, Summary]]:
        from summkit.distributed.inference import predict_on_workers
        from summkit.runtime.choices import device_name

        where = self.workers, self.address, device_name(self.device)
        return predict_on_workers(self.load, examples, length, *where, self.checking)

"""What `summarize` and `evaluate` share: a model, here or on workers."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from summkit.config.overrides import Overrides
from summkit.config.plugins import load_plugins
from summkit.data.example import Example
from summkit.evaluation.predict import predict
from summkit.summarizer import Length, Summary
from summkit.summarizer.loading import load_summarizer
from summkit.summarizer.locations import find_archive, is_checkpoint
from summkit.summarizer.method import DEFAULT_METHOD, versions_of


class Predictor:
    """Loads the model at once, so that a mistake in naming it comes before any data is read."""

    def __init__(
        self,
        model: str | None,
        overrides: Overrides,
        plugins: list[str] | None,
        device: str | None,
        precision: str | None,
        workers: int | None,
        address: str | None,
    ) -> None:
        self.remote = bool(address or (workers or 1) > 1)
        self.workers = workers
        self.address = address
        device, precision = device or "auto", precision or "auto"
        self.name = model or DEFAULT_METHOD
        load_plugins(plugins or ())
        self.summarizer = load_summarizer(self.name, overrides, "cpu" if self.remote else device, precision)
        path = Path(self.name).expanduser().absolute()
        archive, checkpoint = find_archive(path), is_checkpoint(self.name)
        self.device = device if archive or checkpoint else "cpu"
        where = archive or (path if checkpoint and path.is_dir() else self.name)
        self.load = partial(load_summarizer, where, overrides, device, precision)
        files = sorted(where.glob("*.*")) if isinstance(where, Path) else []
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        self.settings = [str(where), stamps, repr(overrides), precision, versions_of(self.summarizer)]
        """What decides the summaries. A run that is still training gives another model under the same name."""

    def __call__(self, examples: Iterable[Example], length: Length) -> Iterator[tuple[Example, Summary]]:
        if not self.remote:
            return predict(self.summarizer, examples, length)
        from summkit.distributed.inference import predict_on_workers
        from summkit.runtime.choices import device_name

        return predict_on_workers(self.load, examples, length, self.workers, self.address, device_name(self.device))

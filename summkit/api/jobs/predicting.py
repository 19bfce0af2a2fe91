"""Running a model over many rows, in this process or on Ray workers. `summarize` and `evaluate` both do."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from itertools import filterfalse, islice
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from summkit.api.keywords import JobOptions
from summkit.config.plugin_code import plugin_code
from summkit.documents.example import Example
from summkit.documents.own_output import is_own_output
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option, setting
from summkit.runtime.locks import global_state
from summkit.runtime.version import __version__
from summkit.summarizer import Options, Summarizer, Summary
from summkit.summarizer.batches import UsageCounter, predict, with_requests
from summkit.summarizer.focus.models import choices
from summkit.summarizer.model import check_options
from summkit.summarizer.models.loading import deciding, load_summarizer, server_of
from summkit.summarizer.models.locations import fingerprint, is_checkpoint, whereabouts
from summkit.summarizer.options import BestEffort
from summkit.summarizer.ranking import DEFAULT_METHOD

ModelSource = str | PathLike[str] | Summarizer
"""A summarizer, or anything that `load` takes."""


class SummaryJob:
    """A model with the options of its summaries. It is loaded and checked at once, before any row is read."""

    def __init__(
        self, model: ModelSource | None, options: Options, how: JobOptions, together: bool = False, scored: bool = False
    ) -> None:
        _check_columns(options, how, together)
        options = BestEffort(**options.given) if scored else options
        self.options, self.how, self.tokens = options, how, UsageCounter()
        self.on_ray = bool(how.address or (how.workers or 1) > 1)
        self.lock: Any = global_state if self.on_ray else nullcontext()
        """To hold while the job runs, since a process has only one Ray."""
        self.files: list[Path] = []
        """The model's own files, which no output may replace."""
        if self.on_ray and how.endpoint:
            more = setting("model.concurrency", 8)
            raise SummkitError(f"A server needs no workers. For more requests at once, add {more}.")
        if not isinstance(model, Summarizer):
            self.name = fspath(model or DEFAULT_METHOD)
            device = "cpu" if self.on_ray else how.device or "auto"
            self.summarizer = load_summarizer(self.name, how.overrides, device, how.precision or "auto", how.endpoint)
            if isinstance(folder := whereabouts(self.name), Path):
                self.files = [folder, *filterfalse(is_own_output, Path(self.name).expanduser().glob("*.json*"))]
        elif self.on_ray or how.overrides or how.endpoint or how.device or how.precision:
            raise SummkitError(
                "A summarizer that is loaded stays as and where it is. For overrides, endpoint, device, precision "
                "or workers, pass its name or its folder."
            )
        else:
            self.summarizer, self.name = model, type(model).__name__.lower()
        asked = replace(options, focus="any") if how.focus_field else options
        check_options(self.summarizer, asked, bool(together or how.sources_field), references=scored)
        if "focus" in self.summarizer.traits.learned and asked.focus is None:
            ways = f"{option('focus')} or {option('focus_field')}"
            console.note(f"This model was trained on queries. Give it one with {ways}.")

    def identity(self) -> list[Any]:
        """Return all that decides a summary, apart from its document. The model must have been given by name."""
        overrides, precision, server = self.how.overrides or {}, self.how.precision or "auto", self.how.endpoint
        named = (self.name, *overrides.values(), self.options.verifier)
        models = [fingerprint(fspath(each)) for each in named if isinstance(each, str | PathLike)]
        settings = [repr(deciding(overrides)), precision, server_of(server), self.options.given]
        matching = choices() if self.options.focus or self.how.focus_field else []
        return [__version__, models, *settings, *matching, plugin_code()]

    def requests(self, rows: Iterable[Example]) -> Iterator[Example]:
        """Yield a row for each summary that is wanted, with its focus or its topic."""
        return with_requests(self.summarizer, rows, self.options, own_focus=bool(self.how.focus_field))

    def run(self, requests: Iterable[Example]) -> Iterator[tuple[Example, Summary]]:
        results = self._on_workers(requests) if self.on_ray else predict(self.summarizer, requests, self.options)
        try:
            for example, summary in results:
                self.tokens.add(summary)
                yield example, summary
        finally:
            self.tokens.report()

    def by_document(self, rows: Iterable[Example]) -> Iterator[tuple[Example, list[Summary]]]:
        """Yield each row with its summaries, of which only `by_topic` gives several."""
        results = self.run(self.requests(rows))
        while group := list(islice(results, self.options.by_topic or 1)):
            yield group[0][0], [summary for _, summary in group]

    def _on_workers(self, requests: Iterable[Example]) -> Iterator[tuple[Example, Summary]]:
        from summkit.runtime.devices.choices import device_name
        from summkit.training.distributed.maps import predict_on_workers

        how, model = self.how, whereabouts(self.name)
        load = partial(load_summarizer, model, how.overrides, how.device or "auto", how.precision or "auto")
        device = (how.device or "auto") if isinstance(model, Path) or is_checkpoint(self.name) else "cpu"
        return predict_on_workers(load, requests, self.options, how.workers, how.address, device_name(device))


def _check_columns(options: Options, how: JobOptions, together: bool) -> None:
    for name, given in {
        "together": together,
        "sources_field": how.sources_field,
        "focus_field": how.focus_field,
    }.items():
        if given:
            options.refuse_overview(option(name))
    if together and how.sources_field is not None:
        both = f"{option('together', True)}, for all inputs, and {option('sources_field')}, for each row's list"
        raise SummkitError(f"Give only one of {both}.")
    if how.focus_field is None:
        return
    if together:
        advice = f"Give it with {option('focus', 'TEXT')}."
        raise SummkitError(f"{option('together', True)} makes one digest, which has one focus. {advice}")
    if options.focus is not None:
        raise SummkitError(f"Give only one of {option('focus')} and {option('focus_field')}.")
    if not how.focus_field.strip():
        raise SummkitError(f"{option('focus_field')} is empty. Name the column with each row's question or subject.")

"""A summarizer that writes the summaries which the training data lacks."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from summkit.config import Configurable, Count
from summkit.config.options import NameOrFolder
from summkit.config.overrides import flatten
from summkit.config.plugin_code import plugin_code
from summkit.data.teaching import FORMAT_VERSION, Teaching
from summkit.documents.example import Example
from summkit.runtime import console
from summkit.runtime.devices.choices import AnyPrecision
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import digest, replacing
from summkit.runtime.version import __version__
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.batches import UsageCounter, predict
from summkit.summarizer.model import check_options
from summkit.summarizer.models.loading import check_endpoint, deciding, load_summarizer, server_of
from summkit.summarizer.models.locations import CHAT_PREFIX, fingerprint, is_checkpoint, locate_part, stored_model
from summkit.summarizer.options import BestEffort
from summkit.summarizer.summary import is_stopgap
from summkit.text import Request


@dataclass
class Teacher(Teaching, Configurable):
    """Any MODEL, with the options of `summarize`. `settings` are its overrides, without `model.`."""

    device: str
    endpoint: str | None
    cache: Path
    _: KW_ONLY
    model: NameOrFolder
    sentences: Count | None = None
    words: Count | None = None
    ratio: Annotated[float, Field(gt=0, le=1)] | None = None
    grounded: bool = False
    precision: AnyPrecision = "auto"
    settings: dict[str, Any] | None = None

    def __post_init__(self) -> None:
        check_endpoint(self.model, self.endpoint)
        self.options = BestEffort(sentences=self.sentences, words=self.words, ratio=self.ratio, grounded=self.grounded)
        self.overrides = dict(flatten(self.settings or {}, "model."))
        self._usage, self._warnings = UsageCounter(), list[str]()

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        try:
            Length(options["sentences"], options["words"], options["ratio"])
            if not (options["model"].startswith(CHAT_PREFIX) or is_checkpoint(options["model"])):
                locate_part(options["model"])
        except SummkitError as error:
            yield str(error)

    def identity(self) -> Any:
        """Return the settings and the server. Without an endpoint that is the last one, which may be gone by now."""
        last = self._server_file.read_text(encoding="utf-8") if self._server_file.exists() else None
        server = server_of(self.endpoint) or last
        return [*self._settings, *([server] if server else [])]

    def remember_server(self) -> None:
        if server := server_of(self.endpoint):
            with replacing(self._server_file) as scratch:
                scratch.write_text(server, encoding="utf-8")

    @cached_property
    def _settings(self) -> list[Any]:
        # A method's summaries are free, and may change with a release. Those of a model are kept through releases.
        rules = __version__ if self.model in Summarizer.list_available() else None
        asked: list[Any] = [vars(self.options.length), {"grounded": True} if self.options.grounded else {}]
        asked += [self.precision, deciding(self.overrides)]
        return [*fingerprint(self.model), rules, *asked, *plugin_code([stored_model(self.model), self.overrides])]

    @property
    def _server_file(self) -> Path:
        return self.cache / f"teacher-{FORMAT_VERSION}-{digest(self._settings)}.server"

    def write(self, examples: Sequence[Example]) -> Iterator[str]:
        if "focus" not in self._summarizer.honours:
            examples = [replace(each, request=Request()) for each in examples]
        for example, summary in predict(self._summarizer, examples, self.options):
            self._usage.add(summary)
            self._warnings += [f"{example.id}: {warning}" for warning in summary.warnings[:1]]
            yield "" if is_stopgap(summary) else summary.text

    def report(self) -> None:
        """Print the warnings and the usage of what it wrote in this run."""
        if self._warnings:
            count, first = len(self._warnings), self._warnings[0]
            console.warn(f"The teacher's summaries with a warning: {count:,}. The first is {first}")
        self._usage.report()

    @cached_property
    def _summarizer(self) -> Summarizer:
        """The model, which is loaded only if something is left to write."""
        if self.model.startswith(CHAT_PREFIX) and self.endpoint is None:
            raise SummkitError(
                f"The teacher {self.model} has summaries to write. Give its server's URL to summkit train or summkit "
                f"prepare, with {option('endpoint')}. After that, tune and study find them in the cache."
            )
        summarizer = load_summarizer(self.model, self.overrides, self.device, self.precision, self.endpoint)
        check_options(summarizer, self.options)
        return summarizer

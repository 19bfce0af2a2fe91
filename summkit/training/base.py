"""What every run has, whether it trains a network or the light model. Nothing here loads torch."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import AfterValidator, Field

from summkit.config import Configurable, Spec
from summkit.config.options import Location
from summkit.data.held import HeldCorpus
from summkit.data.identity import open_reader
from summkit.data.readers import Reader
from summkit.data.readers.base import held_out_split
from summkit.metrics.tokenizers import Tokenizer, TokenizerName
from summkit.runtime.devices.choices import Device, Precision
from summkit.runtime.errors import SummkitError, option
from summkit.runtime.files import default_cache
from summkit.summarizer import Summarizer
from summkit.text import Candidates, Request
from summkit.text.languages.base import checked_language
from summkit.training.teacher import Teacher
from summkit.training.trackers import Tracker

if TYPE_CHECKING:
    from summkit.data.corpus import Corpus

FORMAT_VERSION = 1


def _known_language(code: str) -> str:
    try:
        return checked_language(code)
    except SummkitError as error:
        raise ValueError(str(error).rstrip(".")) from None


@dataclass(kw_only=True)
class BaseExperiment(Configurable):
    """The top level of an experiment file."""

    format_version: Literal[1] = 1
    data: Spec[Reader]
    model: Spec[Summarizer]
    teacher: Spec[Teacher] | None = None
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 1
    plugins: tuple[str, ...] = ()
    language: Annotated[str, AfterValidator(_known_language)] | None = "auto"
    rouge_tokenizer: TokenizerName = "english"
    final_split: Literal["test", "validation"] | None = "test"
    device: Device = "auto"
    precision: Precision = "auto"
    cache: Location | None = None
    trackers: Sequence[Spec[Tracker]] = ()

    @property
    def cache_folder(self) -> Path:
        return self.cache or default_cache()

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        if "data" in options and options["data"].valid:
            reader = open_reader(options["data"], options.get("teacher", True) is not None)
            absent = [split for split in ("train", "validation") if split not in reader.splits()]
            yield from (f"data: {reader.missing(split)}" for split in absent[:1])

    @contextmanager
    def teaching(self, endpoint: str | None) -> Iterator[Teacher | None]:
        """Lend the teacher, if there is one, for reading the data. `endpoint` is that of one on a server."""
        if endpoint is not None and not self.teacher:
            advice = f"Add {option('teacher', 'chat:NAME')}."
            raise SummkitError(f"In training, {option('endpoint')} is for a teacher on a server. {advice}")
        teacher = self.teacher.build(self.device, endpoint, self.cache_folder) if self.teacher else None
        try:
            yield teacher
            if teacher:
                teacher.remember_server()
        finally:
            if teacher:
                teacher.report()


@dataclass(frozen=True)
class BaseSetup(ABC):
    """An experiment with its data."""

    experiment: BaseExperiment
    corpus: "Corpus | HeldCorpus"

    @abstractmethod
    def plan(self) -> Iterator[str]:
        """Say what will be trained."""

    def omissions(self) -> Iterator[str]:
        """Say what the model's own settings leave out of the data."""
        yield from ()

    def earlier_language(self) -> tuple[Path, str] | None:
        """Return the model that this one starts from, with the language that it was trained on."""
        return None

    @property
    def with_queries(self) -> bool:
        """Documents are scored with their queries only if the model learns from them."""
        return False

    @property
    def final_split(self) -> str | None:
        """The split that the experiment asks to score, or validation if there are no such documents."""
        wanted = self.experiment.final_split
        return wanted and held_out_split(self.corpus.totals, wanted)

    @cached_property
    def columns(self) -> dict[str, str]:
        """The columns of the training table, by role."""
        return open_reader(self.experiment.data, bool(self.experiment.teacher)).columns()

    def documents(self, split: str, rows: Container[int] | None = None) -> Iterator[Candidates]:
        documents = self.corpus.documents(split, rows)
        return documents if self.with_queries else (each.but(request=Request()) for each in documents)

    def tokenizer(self, split: str) -> Tokenizer:
        """Return ROUGE's tokenizer, as `evaluate` would choose it."""
        chosen = Tokenizer.named(self.experiment.rouge_tokenizer, self.experiment.language)
        return chosen.seeing(self.corpus.references(split))

    def teacher_of(self, split: str) -> str | None:
        """Return the model that wrote some of the split's references, if one did."""
        teacher = self.experiment.teacher
        return teacher.options["model"] if teacher and self.corpus.totals[split].get("taught") else None

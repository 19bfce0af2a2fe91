"""Metrics over many documents."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from summkit.config.validation import resolve
from summkit.metrics import bootstrap
from summkit.metrics.base import Case, Metric
from summkit.metrics.protocols import STATISTICS, Protocol, Rouge
from summkit.metrics.rouge import MEASURES, discarded_share
from summkit.metrics.scoring.score_file import ScoreFile, reference_key
from summkit.metrics.tokenizers import Tokenizer
from summkit.runtime import console
from summkit.runtime.errors import SummkitError, option, setting
from summkit.runtime.version import __version__
from summkit.text.languages.english import ENGLISH

_USUAL = ("length", "repetition", "compression", "novelty", "unsupported")
_FOREIGN_SHARE = 0.1  # More than the odd accent: the text is in another language or script.
_ENGLISH = Tokenizer("english")


class Scores:
    """Collects each document's scores, and nothing of its text. `more` names metrics beyond the usual ones.

    NAME:MODEL gives a metric another model. Its figures then end in :MODEL, so that none is compared with the usual.
    """

    def __init__(
        self,
        tokenizer: Tokenizer = _ENGLISH,
        protocol: Protocol = "standard",
        more: Sequence[str] = (),
        documents: bool = False,
        device: str | None = None,
    ) -> None:
        self.tokenizer = tokenizer
        self.rouge = Rouge(tokenizer=tokenizer.name, protocol=protocol)
        self.metrics: dict[str, Metric] = {"rouge": self.rouge}
        for name in [name for name in (*_USUAL, *more) if name != "rouge"]:
            metric = _metric(name, device)
            if documents or not metric.needs_document:
                self.metrics[name] = metric
            elif name in more:
                raise SummkitError(f"The metric '{name}' needs the documents, and the references come without them.")
        self.added: dict[str, list[str]] = {name: [] for name in more if name != "rouge"}
        """The figures of each metric in `more`, once a row is scored."""
        self.teacher: str | None = None
        """The model that wrote the references, if one did."""
        self.columns: dict[str, Any] = defaultdict(partial(array, "d"))
        self.keys = array("L")
        self.unreferenced = 0
        self.foreign = 0
        self.languages: set[str] = set()

    def see(self, references: Iterable[Sequence[str]]) -> None:
        """Take the usual language from the first rows, before any is added."""
        self.tokenizer = self.tokenizer.seeing(references)

    def add(self, prediction: str, references: Sequence[str], document: str | None = None) -> dict[str, float]:
        """Score a row, and return its figures."""
        if not references:
            self.unreferenced += 1
            return {}
        language = self.tokenizer.language(references)
        self.languages.add(language.code)
        case, figures = Case(prediction.replace("<n>", "\n"), references, document, language), dict[str, float]()
        for name, metric in self.metrics.items():
            found = {key + "".join(name.partition(":")[1:]): value for key, value in metric(case).items()}
            if found.keys() & figures.keys() or not all(map(math.isfinite, found.values())):
                raise SummkitError(
                    f"The metric '{name}' gave {found}. Figures must be finite, with names of their own."
                )
            figures |= found
            if name in self.added:
                self.added[name] = list(found)
        if self.keys and figures.keys() != self.columns.keys():
            raise SummkitError(f"A metric gives {min(figures.keys() ^ self.columns.keys())} for only some rows.")
        for name, value in figures.items():
            self.columns[name].append(value)
        self.keys.append(reference_key(references))
        if self.tokenizer.words(language) in ("english", ENGLISH):
            self.foreign += max(map(discarded_share, [prediction, *references])) > _FOREIGN_SHARE
        return figures

    def extend(self, later: "Scores") -> None:
        """Take over the rows that another process scored in the same way."""
        for name, values in later.columns.items():
            self.columns[name] += values
        self.keys += later.keys
        self.unreferenced += later.unreferenced
        self.foreign += later.foreign
        self.languages |= later.languages

    def warn(self) -> None:
        if self.unreferenced:
            console.warn(f"{self.unreferenced:,} row(s) have an empty reference, and are not scored.")
        if self.foreign:
            better = "unicode" if self.tokenizer.name == "auto" else "auto"
            console.warn(
                f"The English tokenizer discards letters other than a to z, and {self.foreign:,} row(s) have "
                f"many. Use {option('tokenizer', better)} (in train: {setting('rouge_tokenizer', better)})."
            )

    @property
    def _settings(self) -> dict[str, Any]:
        return self.rouge.settings(self.languages) | ({"teacher": self.teacher} if self.teacher else {})

    def file(self) -> ScoreFile:
        if not self.keys:
            raise SummkitError("There is nothing to score: no row has a reference summary.")
        columns = {name: np.array(values) for name, values in self.columns.items()}
        signature = [f"{name}:{value}" for name, value in (self._settings | {"summkit": __version__}).items() if value]
        return ScoreFile("|".join(signature), list(self.keys), columns, metrics=self.added)

    def report(self, **settings: Any) -> dict[str, Any]:
        """Return what `--json` prints: plain means, ROUGE's from 0 to 100, and their bootstrap intervals."""
        file = self.file()
        means = {name: float(values.mean()) for name, values in file.columns.items()}
        main = file.main_columns()
        intervals = bootstrap.mean_intervals(np.column_stack(list(main.values())))
        resampling = {"confidence": bootstrap.CONFIDENCE, "resamples": bootstrap.RESAMPLES}
        return {
            "count": len(file.keys),
            **{name: means[name] for name in (*MEASURES, "words")},
            **{statistic: {name: means[f"{name}_{statistic}"] for name in MEASURES} for statistic in STATISTICS},
            "other": {name: means[name] for name in main if name not in (*MEASURES, "words")},
            "intervals": dict(zip(main, intervals.tolist(), strict=True)),
            "signature": file.signature,
            "settings": self._settings | resampling | settings,
        }


def _metric(name: str, device: str | None) -> Metric:
    kind, named, model = name.partition(":")
    spec = resolve(Metric, {"type": kind} | ({"model": model} if named else {}), path=option("metrics").rstrip("="))
    if device and "device" in spec.options:
        spec.options["device"] = device
    return spec.build()

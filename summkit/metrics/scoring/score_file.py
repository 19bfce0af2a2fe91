"""One run's scores for each document: numbers only, so that they can be shared without the corpus."""

import json
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from summkit.config.changes import differences
from summkit.config.migration import FORMAT_VERSION, first_format, migrated
from summkit.config.plugin_code import CODE_KEY
from summkit.metrics.protocols import STATISTICS
from summkit.metrics.rouge import MEASURES
from summkit.runtime.errors import SummkitError
from summkit.runtime.files import check_format_version, read_json, replacing

_FORMAT = "summkit scores"
DATA_KEYS = ("corpus", "rows")
"""A config's `source_digest` and, from format 2 on, its `rows_digest`. Either one shows that the data is the same."""
_DETAILS = {f"{name}_{statistic}" for name in MEASURES for statistic in STATISTICS}


def reference_key(references: Sequence[str]) -> int:
    """Return a number that tells documents apart, whatever their ids and their order."""
    return zlib.crc32("\n".join(" ".join(text.split()) for text in references).encode(errors="replace"))


@dataclass(frozen=True)
class ScoreFile:
    signature: str
    keys: list[int]
    columns: dict[str, np.ndarray]
    system: str | None = None
    seed: int | None = None
    config: dict[str, Any] | None = None
    """Of a trained model, without its seed or anything that is particular to a machine."""
    defaults: Sequence[str] = ()
    """The dotted keys that had their defaults, and so mean what their absence does in an older file."""
    metrics: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The columns of each metric that was asked for beside the usual ones."""
    first_format: int = FORMAT_VERSION

    def trained_like(self, other: "ScoreFile") -> bool:
        """Tell whether both are of one experiment on the same data, whichever releases stored them."""
        ours, theirs = self.config, other.config
        if not (ours and theirs and any(key in ours and ours[key] == theirs.get(key) for key in DATA_KEYS)):
            return False
        return not any(differences(ours, theirs, {*self.defaults, *other.defaults, CODE_KEY}, DATA_KEYS))

    @property
    def settings(self) -> str:
        """The signature without summkit's version. Scores compare only if it is the same."""
        return self.signature.rpartition("|")[0]

    def agrees_with(self, other: "ScoreFile") -> bool:
        """Tell whether both give every document the same ROUGE-1, as two scorings of the same summaries do."""
        if sorted(self.keys) != sorted(other.keys):
            return False
        ours, theirs = (np.array(sorted(zip(f.keys, f.columns["rouge1"], strict=True)))[:, 1] for f in (self, other))
        return np.allclose(ours, theirs, atol=1e-3)

    def in_order_of(self, other: "ScoreFile") -> dict[str, np.ndarray]:
        """Return the columns in the order of another file of the same documents."""
        order = np.empty(len(self.keys), dtype=int)
        order[np.argsort(other.keys, kind="stable")] = np.argsort(self.keys, kind="stable")
        return {name: values[order] for name, values in self.columns.items()}

    def with_metrics_of(self, other: "ScoreFile") -> "ScoreFile":
        theirs = other.in_order_of(self)
        added = {figure: theirs[figure] for figures in other.metrics.values() for figure in figures}
        return replace(self, columns=self.columns | added, metrics={**self.metrics, **other.metrics})

    def main_columns(self) -> dict[str, np.ndarray]:
        """Return the columns but for ROUGE's separate precision, recall and F1."""
        return {name: values for name, values in self.columns.items() if name not in _DETAILS}

    def brief(self) -> "ScoreFile":
        return replace(self, columns=self.main_columns())

    def dumps(self) -> str:
        """Return JSON with a line for each key and each column."""
        about = {"format": _FORMAT, "format_version": FORMAT_VERSION, "signature": self.signature}
        about |= {"system": self.system, "seed": self.seed, "config": self.config}
        about |= {"defaults": self.defaults, "metrics": self.metrics, "first_format": self.first_format}
        about["keys"] = self.keys
        columns = {name: values.round(3).tolist() for name, values in self.columns.items()}
        return f'{{\n{_lines(about)},\n"columns":{{\n{_lines(columns)}\n}}}}\n'

    def save(self, path: Path) -> None:
        with replacing(path) as scratch:
            scratch.write_text(self.dumps(), encoding="utf-8")

    @staticmethod
    def is_at(path: Path) -> bool:
        with path.open("rb") as file:
            return f'"{_FORMAT}"'.encode() in file.read(60)

    @classmethod
    def read(cls, path: Path) -> "ScoreFile":
        stored = read_json(path)
        try:
            check_format_version(stored["format_version"], FORMAT_VERSION, str(path))
            keys, columns = stored["keys"], {name: np.array(each, float) for name, each in stored["columns"].items()}
            table = np.stack([columns[name] for name in (*MEASURES, *columns)])
            if table.shape[1:] != (len(keys),) or not keys or not np.isfinite(table).all():
                raise ValueError("each column needs a number for each key")
            config, defaults = stored["config"] and migrated(stored["config"]), stored.get("defaults", [])
            about = stored["system"], stored["seed"], config, defaults, stored.get("metrics", {}), first_format(stored)
            return cls(stored["signature"], keys, columns, *about)
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise SummkitError(f"{path} is not a whole file of scores: {error!r}.") from error


def _lines(values: dict[str, Any]) -> str:
    return ",\n".join(f"{json.dumps(key)}:{json.dumps(value, separators=(',', ':'))}" for key, value in values.items())

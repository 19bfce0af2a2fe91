"""ROUGE over many documents."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from summkit import console
from summkit.errors import SummkitError
from summkit.metrics import bootstrap
from summkit.metrics.rouge import MEASURES, Tokenizer, discarded_share, rouge

# More than the odd accent: the text is in another language or script.
_FOREIGN_SHARE = 0.1


class Scores:
    """Collects each document's scores, and nothing of its text."""

    def __init__(self, tokenizer: Tokenizer = "english") -> None:
        self.tokenizer = tokenizer
        self._values = array("d")
        self._words = 0
        self._unreferenced = 0
        self._foreign = 0

    def add(self, prediction: str, references: Sequence[str]) -> None:
        if not references:
            self._unreferenced += 1
            return
        self._values.extend(rouge(prediction, references, self.tokenizer).values())
        self._words += len(prediction.replace("<n>", " ").split())
        if self.tokenizer == "english":
            self._foreign += max(map(discarded_share, [prediction, *references])) > _FOREIGN_SHARE

    def warn(self) -> None:
        if self._unreferenced:
            console.warn(f"{self._unreferenced:,} row(s) have an empty reference, and are not scored.")
        if self._foreign:
            console.warn(
                f"The English tokenizer discards letters other than a to z, and {self._foreign:,} row(s) have "
                "many. Use --tokenizer unicode (in train: --set rouge_tokenizer=unicode)."
            )

    def report(self, **settings: Any) -> dict[str, Any]:
        """What `--json` prints: plain means from 0 to 100, and their bootstrap intervals."""
        if not self._values:
            raise SummkitError("There is nothing to score: no row has a reference summary.")
        values = 100 * np.array(self._values).reshape(-1, len(MEASURES))
        return {
            "count": len(values),
            **dict(zip(MEASURES, values.mean(0).tolist(), strict=True)),
            "words": self._words / len(values),
            "intervals": dict(zip(MEASURES, bootstrap.mean_intervals(values).tolist(), strict=True)),
            "settings": {
                "measure": "f1",
                "stemmer": "porter",
                "tokenizer": self.tokenizer,
                "references": "best",
                "confidence": bootstrap.CONFIDENCE,
                "resamples": bootstrap.RESAMPLES,
                **settings,
            },
        }

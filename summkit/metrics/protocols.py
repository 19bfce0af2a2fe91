"""ROUGE as a metric: which of its figures counts, and what several references mean."""

from typing import Literal

from summkit.metrics.base import Case, Metric
from summkit.metrics.rouge import MEASURES, Overlap, Tokenizer, overlaps

Protocol = Literal["standard", "duc2004"]
STATISTICS = ("precision", "recall", "f1")

_DUC_BYTES = 75


@Metric.register("rouge")
class Rouge(Metric):
    """F1 against the best reference; or, as in DUC-2004, the recall of 75 bytes over all references together."""

    def __init__(self, *, tokenizer: Tokenizer = "english", protocol: Protocol = "standard") -> None:
        self.tokenizer = tokenizer
        self.duc = protocol == "duc2004"
        self.settings = {
            "measure": "recall" if self.duc else "f1",
            "stemmer": "porter",
            "tokenizer": tokenizer,
            "references": "pooled" if self.duc else "best",
            "bytes": _DUC_BYTES if self.duc else None,
        }

    def __call__(self, case: Case) -> dict[str, float]:
        summary, *references = (_cut(text) if self.duc else text for text in (case.summary, *case.references))
        figures = {}
        for name, found in zip(MEASURES, overlaps(summary, references, self.tokenizer), strict=True):
            chosen = Overlap(*map(sum, zip(*found, strict=True))) if self.duc else max(found, key=lambda each: each.f1)
            figures[name] = 100 * (chosen.recall if self.duc else chosen.f1)
            figures |= {f"{name}_{statistic}": 100 * getattr(chosen, statistic) for statistic in STATISTICS}
        return figures


def _cut(text: str) -> str:
    return text.strip().encode()[:_DUC_BYTES].decode(errors="ignore")

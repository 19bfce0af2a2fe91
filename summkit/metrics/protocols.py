"""ROUGE as a metric: which of its figures counts, and what several references mean."""

from collections.abc import Collection
from typing import Any, Literal

from summkit.metrics.base import Case, Metric
from summkit.metrics.rouge import MEASURES, MatchCounts, overlaps
from summkit.metrics.tokenizers import Tokenizer, TokenizerName
from summkit.text import Language
from summkit.text.languages.codes import JOINER
from summkit.text.languages.english import ENGLISH

Protocol = Literal["standard", "duc2004", "duc2004_multi"]
STATISTICS = ("precision", "recall", "f1")

_DUC_BYTES = 75
_DUC_WORDS = 100


@Metric.register("rouge")
class Rouge(Metric):
    """F1 against the best reference; or, as in DUC-2004, the recall of 75 bytes or 100 words over all references."""

    def __init__(self, *, tokenizer: TokenizerName = "english", protocol: Protocol = "standard") -> None:
        self.tokenizer = tokenizer
        self.protocol = protocol
        self.duc = protocol != "standard"

    def settings(self, languages: Collection[str]) -> dict[str, Any]:
        """Return what decides the scores. "auto" is named by the rows' `languages`, so that equal scores match."""
        names = sorted("english" if code == ENGLISH.code else code for code in languages or [ENGLISH.code])
        tokenizer = JOINER.join(names) if self.tokenizer == "auto" else self.tokenizer
        return {
            "measure": "recall" if self.duc else "f1",
            "stemmer": "porter" if tokenizer in ("english", "unicode") else "language",
            "tokenizer": tokenizer,
            "references": "pooled" if self.duc else "best",
            "bytes": _DUC_BYTES if self.protocol == "duc2004" else None,
            **({"first_words": _DUC_WORDS} if self.protocol == "duc2004_multi" else {}),
        }

    def __call__(self, case: Case) -> dict[str, float]:
        summary, *references = (self._cut(text, case.language) for text in (case.summary, *case.references))
        figures, words = {}, Tokenizer(self.tokenizer).words(case.language)
        for name, found in zip(MEASURES, overlaps(summary, references, words), strict=True):
            pooled = MatchCounts(*map(sum, zip(*found, strict=True)))
            chosen = pooled if self.duc else max(found, key=lambda each: each.f1)
            figures[name] = 100 * (chosen.recall if self.duc else chosen.f1)
            figures |= {f"{name}_{statistic}": 100 * getattr(chosen, statistic) for statistic in STATISTICS}
        return figures

    def _cut(self, text: str, language: Language) -> str:
        """Cut a summary or a reference to DUC's length, as the Perl script's -b and -l do."""
        if self.protocol == "duc2004":
            return text.strip().encode()[:_DUC_BYTES].decode(errors="ignore")
        return language.first_words(text, _DUC_WORDS) if self.duc else text

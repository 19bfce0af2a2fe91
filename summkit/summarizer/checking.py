"""--verify and --grounded, which follow any summarizer's own work."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import tee
from typing import Any

from summkit.metrics.support import THRESHOLD, Support
from summkit.runtime.errors import SummkitError
from summkit.summarizer.attribution import by_source, in_pool
from summkit.summarizer.grounding import Grounding
from summkit.summarizer.length import Length
from summkit.summarizer.summary import Summary, is_extract
from summkit.text import Document

_ONLY_ENGLISH = "The default verifier knows only English, so its scores may be wrong. Name another with --verifier."


@dataclass(frozen=True)
class Checking:
    verify: bool = False
    grounded: bool = False
    verifier: str | None = None
    """The entailment model."""

    def __post_init__(self) -> None:
        if self.verifier is not None and not self:
            raise SummkitError("--verifier names the model for --verify and --grounded. Add one of those.")

    def __bool__(self) -> bool:
        return bool(self.verify or self.grounded)

    @property
    def settings(self) -> dict[str, Any]:
        """Those that are given."""
        return {name: value for name, value in vars(self).items() if value}

    def load(self, summarizer: Any) -> None:
        Support(Document("", []), self.verifier, _device(summarizer)).load()

    def summaries(self, summarizer: Any, documents: Iterable[Document], length: Length) -> Iterator[Summary]:
        if not self:
            return summarizer.summarize_documents(documents, length)
        if summarizer._is_remote:  # A mistake in the verifier's name must come before any reply is paid for.
            self.load(summarizer)
        documents, copies = tee(documents)
        summaries = summarizer.summarize_documents(documents, length)
        pairs = zip(summaries, copies, strict=True)
        return (
            by_source(self._checked(summarizer, length, in_pool(summary, each), each), each) for summary, each in pairs
        )

    def _checked(self, summarizer: Any, length: Length, summary: Summary, document: Document) -> Summary:
        support = Support(document, self.verifier, _device(summarizer))
        written = [each.text for each in summary.sentences if not is_extract(each, document.text)]
        found = dict(zip(written, support(written), strict=True))
        summary = replace(summary, sentences=[replace(s, support=found.get(s.text, 1.0)) for s in summary.sentences])
        if written and self.verifier is None and not document.language.is_english:
            summary = replace(summary, warnings=[*summary.warnings, _ONLY_ENGLISH])
        if self.grounded:

            def others() -> list[str]:
                return summarizer._other_sentences(summarizer._body_to_read(document, length)[0], length)

            return Grounding(document, length, support, others)(summary)
        if weak := sum(found[text] < THRESHOLD for text in written):
            warning = f"The document does not seem to support {weak} of the {len(summary.sentences)} sentence(s)."
            return replace(summary, warnings=[*summary.warnings, warning])
        return summary


def _device(summarizer: Any) -> str:
    return str(summarizer.hardware.device if hasattr(summarizer, "hardware") else getattr(summarizer, "device", "auto"))

"""Whether the document supports what a summary says."""

from summkit.metrics.base import Case, Metric
from summkit.metrics.support import DEFAULT_VERIFIER, THRESHOLD, Support
from summkit.text import Candidates
from summkit.text.splitting.rules import SUMMARY_SPLITTER, RuleSplitter
from summkit.text.tokens import has_words


@Metric.register("faithfulness")
class Faithfulness(Metric):
    """The support of the summary's weakest sentence, by an entailment model; and the percentage that reach 50."""

    needs_document = True

    def __init__(self, *, model: str = DEFAULT_VERIFIER, device: str = "auto") -> None:
        self.model = model
        self.device = device

    def __call__(self, case: Case) -> dict[str, float]:
        document = Candidates.split(case.document or "", RuleSplitter(), language=case.language)
        summary = Candidates.split(case.summary, SUMMARY_SPLITTER, language=case.language)
        claims = list(filter(has_words, summary.sentences))
        found = Support(document, self.model, self.device)(claims) or [0.0]
        supported = sum(value >= THRESHOLD for value in found) / len(found)
        return {"faithfulness": 100 * min(found), "supported_sentences": 100 * supported}

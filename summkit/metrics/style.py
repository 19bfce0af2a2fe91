"""What ROUGE doesn't show: how long a summary is, and how much it copies, repeats and invents."""

from collections.abc import Sequence

from summkit.metrics.base import Case, Metric
from summkit.metrics.support import DEFAULT_VERIFIER, THRESHOLD, Support
from summkit.text import Candidates
from summkit.text.splitting.rules import SUMMARY_SPLITTER, RuleSplitter
from summkit.text.tokens import has_words


@Metric.register("length")
class SummaryLength(Metric):
    """Words, as a summary's limit counts them."""

    def __call__(self, case: Case) -> dict[str, float]:
        return {"words": case.language.count_words(case.summary)}


@Metric.register("compression")
class Compression(Metric):
    """The document's words for each of the summary's."""

    needs_document = True

    def __call__(self, case: Case) -> dict[str, float]:
        length = case.language.count_words
        return {"compression": length(case.document or "") / max(length(case.summary), 1)}


@Metric.register("novelty")
class Novelty(Metric):
    """The percentage of the summary's words, pairs and triples that the document lacks. None spans two sentences."""

    needs_document = True

    def __call__(self, case: Case) -> dict[str, float]:
        source = f" {' '.join(case.language.words(case.document or ''))} "
        sentences = list(map(case.language.words, _sentences(case)))
        figures = {}
        for size in (1, 2, 3):
            ngrams = [ngram for words in sentences for ngram in _ngrams(words, size)]
            novel = sum(f" {' '.join(ngram)} " not in source for ngram in ngrams)
            figures[f"novel_{size}grams"] = 100 * novel / max(len(ngrams), 1)
        return figures


@Metric.register("repetition")
class Repetition(Metric):
    """The percentage of the summary's triples of words that it has already used."""

    def __call__(self, case: Case) -> dict[str, float]:
        triples = _ngrams(case.language.words(case.summary), 3)
        return {"repeated_3grams": 100 * (len(triples) - len(set(triples))) / max(len(triples), 1)}


@Metric.register("unsupported")
class Unsupported(Metric):
    """The percentage of summaries with a name or a number that the document lacks."""

    needs_document = True

    def __call__(self, case: Case) -> dict[str, float]:
        return {"unsupported": 100.0 * bool(case.language.facts(case.document or "").missing(_sentences(case)))}


def _sentences(case: Case) -> list[str]:
    return Candidates.split(case.summary, SUMMARY_SPLITTER, language=case.language).sentences


def _ngrams(words: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[start:] for start in range(size)), strict=False))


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

"""From generated text to a summary of whole sentences, each tied to its source."""

from collections.abc import Sequence

from summkit.runtime.errors import is_client
from summkit.summarizer.options import Length
from summkit.summarizer.selection import Ranking, extract
from summkit.summarizer.summary import WROTE_NOTHING, Sentence, Summary
from summkit.text import Candidates, Language
from summkit.text.evidence import Evidence
from summkit.text.languages.english import ENGLISH
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.rules.facts import MISSING_FACTS
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.tokens import respaced


def whole_sentences(
    text: str, limit: str | None, language: Language = ENGLISH, any_case: bool = False
) -> tuple[list[str], list[str]]:
    """Split a draft into sentences, and warn if the setting `limit` cut it short.

    With `any_case`, a sentence needs no capital, as T5's don't have one, nor those written of a lower-cased source.
    """
    sentences = Candidates.split(text, language=language).sentences
    if any_case:
        sentences = [piece for each in sentences for piece in language.split_uncased(each)]
    if not (limit and sentences) or _is_finished(sentences[-1], language):
        return sentences, []
    fate = "was left out" if len(sentences) > 1 else "is unfinished"
    return sentences[:-1] or sentences, [f"The summary reached {shown_limit(limit)}, and its last sentence {fate}."]


def shown_limit(limit: str) -> str:
    """Word a limit for a warning. A server's client can't change a setting, so it isn't told one's name."""
    return "a limit of tokens" if is_client() and "model." in limit else limit


def polished(sentence: str) -> str:
    """Even out spacing and capitals, which differ between parts. "mRNA" and "p53" keep theirs."""
    sentence = respaced(sentence)
    first = sentence.partition(" ")[0].partition("-")[0].rstrip(",:;")
    return sentence[0].upper() + sentence[1:] if first.isalpha() and first.islower() else sentence


def assemble(
    sentences: Sequence[str], candidates: Candidates, length: Length, warnings: Sequence[str], evidence: Evidence
) -> Summary:
    """Cut the sentences to the length, and point each at the document's that has most of its content words."""
    if not sentences:
        sentences = [candidates.labelled(0)]
        warnings = [*warnings, f"{WROTE_NOTHING}, so this is the document's first sentence."]
    count = len(sentences)
    ranking = Ranking(range(count), [0.0] * count, count, warnings)
    summary = extract(Candidates.split(sentences, language=candidates.language), ranking, length, source=candidates)
    sources = [(each.text, *evidence.closest(each.text)) for each in summary.sentences]
    pointing = [Sentence(text, *candidates.spans[index], share) for text, index, share in sources]
    return checked(Summary(pointing, summary.warnings), candidates)


def checked(summary: Summary, candidates: Candidates) -> Summary:
    """Warn of names and numbers that the document lacks."""
    missing = candidates.facts.missing(each.text for each in summary.sentences)
    return summary.with_warnings(after=[f"{MISSING_FACTS}: {'; '.join(missing)}."] if missing else [])


def _is_finished(sentence: str, language: Language) -> bool:
    """Tell whether another sentence could follow it, which none can after the stop of "Dr."."""
    closed = language.is_closed(sentence) and ends_on_stop(sentence)
    return closed and len(language.split(f"{sentence} The end.", SUMMARY_SPLITTER)) > 1

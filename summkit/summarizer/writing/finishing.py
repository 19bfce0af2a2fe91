"""From generated text to a summary of whole sentences, each tied to its source."""

from collections.abc import Sequence
from dataclasses import replace

from summkit.summarizer import Length, Sentence, Summary
from summkit.summarizer.ranking import Ranking, extract
from summkit.summarizer.summary import WROTE_NOTHING
from summkit.text import Document, Language
from summkit.text.evidence import Evidence
from summkit.text.languages.english import ENGLISH
from summkit.text.rules.completeness import ends_on_stop
from summkit.text.rules.facts import MISSING_FACTS, unsupported
from summkit.text.splitting.rules import SUMMARY_SPLITTER
from summkit.text.tokens import is_closed, respaced


def whole_sentences(
    text: str, limit: str | None, language: Language = ENGLISH, any_case: bool = False
) -> tuple[list[str], list[str]]:
    """And a warning if it was cut short. `limit` is the setting whose limit of tokens ended it, if one did.

    With `any_case`, a sentence needs no capital, as T5's don't have one, nor those written of a lower-cased source.
    """
    sentences = Document.split(text, SUMMARY_SPLITTER, language=language).sentences
    if any_case and language.is_english:
        sentences = [each[start:end] for each in sentences for start, end in SUMMARY_SPLITTER.split(_lowered(each))]
    if not (limit and sentences) or _is_finished(sentences[-1], language):
        return sentences, []
    fate = "was left out" if len(sentences) > 1 else "is unfinished"
    return sentences[:-1] or sentences, [f"The summary reached {limit}, and its last sentence {fate}."]


def polished(sentence: str) -> str:
    """Parts that are written apart differ in their spacing and their capitals. "mRNA" and "p53" keep theirs."""
    sentence = respaced(sentence)
    first = sentence.partition(" ")[0].partition("-")[0].rstrip(",:;")
    return sentence[0].upper() + sentence[1:] if first.isalpha() and first.islower() else sentence


def assemble(
    sentences: Sequence[str], document: Document, length: Length, warnings: Sequence[str], evidence: Evidence
) -> Summary:
    """Each sentence points at the one that has most of its content words. Their share is its score."""
    if not sentences:
        sentences = [document._spoken(0)]
        warnings = [*warnings, f"{WROTE_NOTHING}, so this is the document's first sentence."]
    count = len(sentences)
    ranking = Ranking(range(count), [0.0] * count, count, warnings)
    summary = extract(
        Document.split(sentences, SUMMARY_SPLITTER, language=document.language), ranking, length, source=document
    )
    sources = [(each.text, *evidence.closest(each.text)) for each in summary.sentences]
    pointing = [Sentence(text, *document.spans[index], share) for text, index, share in sources]
    return checked(Summary(pointing, summary.warnings), document)


def checked(summary: Summary, document: Document) -> Summary:
    """Warn of names and numbers that the document lacks."""
    if missing := unsupported((sentence.text for sentence in summary.sentences), document.text, document.language):
        return replace(summary, warnings=[*summary.warnings, f"{MISSING_FACTS}: {'; '.join(missing)}."])
    return summary


def _lowered(text: str) -> str:
    """Of the same length."""
    return text.lower() if len(text.lower()) == len(text) else text


def _is_finished(sentence: str, language: Language) -> bool:
    """The stop of "Dr." finishes nothing, which shows in that no sentence could follow it."""
    closed = is_closed(sentence) if language.is_english else ends_on_stop(sentence)
    return closed and len(language._spans(f"{sentence} The end.", SUMMARY_SPLITTER)) > 1

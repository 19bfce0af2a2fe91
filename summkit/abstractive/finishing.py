"""From generated text to a summary of whole sentences, each tied to its source."""

from collections.abc import Sequence
from dataclasses import replace

from summkit.summarizer import Length, Sentence, Summary
from summkit.summarizer.ranking import Ranking, extract
from summkit.text import Document
from summkit.text.facts import unsupported
from summkit.text.rule_splitter import SUMMARY_SPLITTER
from summkit.text.stop_words import STOP_WORDS
from summkit.text.tokens import is_closed, stem, tokenize


def finish(text: str, at_limit: bool, document: Document, length: Length, warnings: Sequence[str]) -> Summary:
    """`at_limit` says that generation ended only because it ran out of tokens."""
    sentences, warnings = Document.split(text, SUMMARY_SPLITTER).sentences, list(warnings)
    if not sentences:
        sentences = document.sentences[:1]
        warnings.append("The model wrote nothing, so this is the document's first sentence.")
    elif at_limit and not _is_finished(sentences[-1]):
        fate = "was left out" if len(sentences) > 1 else "is unfinished"
        warnings.append(f"The summary reached model.generation.max_tokens, and its last sentence {fate}.")
        sentences = sentences[:-1] or sentences

    count = len(sentences)
    ranking = Ranking(range(count), [0.0] * count, count, warnings)
    summary = extract(Document.split(sentences, SUMMARY_SPLITTER), ranking, length, source=document)
    sources = [_content(sentence) for sentence in document.sentences]
    supported = [_supported(each.text, document, sources) for each in summary.sentences]
    return checked(Summary(supported, summary.warnings), document)


def checked(summary: Summary, document: Document) -> Summary:
    """Warn of names and numbers that the document lacks."""
    if missing := unsupported((sentence.text for sentence in summary.sentences), document.text):
        warning = f"These names or numbers are not in the document: {'; '.join(missing)}."
        return replace(summary, warnings=[*summary.warnings, warning])
    return summary


def _is_finished(sentence: str) -> bool:
    """The stop of "Dr." finishes nothing, which shows in that no sentence could follow it."""
    return is_closed(sentence) and len(SUMMARY_SPLITTER.split(f"{sentence} The end.")) > 1


def _supported(text: str, document: Document, sources: Sequence[set[str]]) -> Sentence:
    """Point at the source sentence that has most of this one's content words. Their share is the score."""
    words = _content(text)
    best = max(range(len(sources)), key=lambda index: len(words & sources[index]))
    return Sentence(text, *document.spans[best], len(words & sources[best]) / max(len(words), 1))


def _content(sentence: str) -> set[str]:
    return {stem(token) for token in tokenize(sentence) if token.isalnum() and token not in STOP_WORDS}

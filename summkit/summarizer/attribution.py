"""Between the offsets of a pool, in which summarizers work, and those of each source, which a reader gets."""

from dataclasses import replace

from summkit.summarizer.summary import Sentence, Summary, placed
from summkit.text import Document
from summkit.text.digests.arranging import reading_order
from summkit.text.digests.pool import Pool


def by_source(summary: Summary, document: Document) -> Summary:
    if not isinstance(document, Pool):
        return summary

    def moved(sentence: Sentence) -> Sentence:
        member = document.member_at(sentence.start)
        start, end = sentence.start - member.offset, sentence.end - member.offset
        return placed(replace(sentence, start=start, end=end, source=member.place), member.body)

    return replace(summary, sentences=list(map(moved, summary.sentences)))


def in_pool(summary: Summary, document: Document) -> Summary:
    if not isinstance(document, Pool):
        return summary

    def moved(sentence: Sentence) -> Sentence:
        offset = document.member(sentence.source or 0).offset
        return replace(sentence, start=sentence.start + offset, end=sentence.end + offset)

    return replace(summary, sentences=list(map(moved, summary.sentences)))


def in_reading_order(summary: Summary, pool: Pool) -> Summary:
    sentences = {pool.sentence_at(each.start): each for each in summary.sentences}
    order = reading_order(pool, {index: each.score for index, each in sentences.items()})
    return replace(summary, sentences=[sentences[index] for index in order])

"""Summaries as plain text."""

from collections.abc import Iterable, Iterator, Sequence

from summkit.documents.example import Example
from summkit.runtime import console
from summkit.summarizer import Overview
from summkit.summarizer.summary import Summary, topic_heading, verdict_mark
from summkit.text.digests.pool import source_name


def as_text(answers: Iterable[tuple[Example, Sequence[Summary]]], with_ids: bool, by_topic: bool) -> Iterator[str]:
    """Yield each document's summaries. Standard error has each one's warnings, and at the end a focus's ranking."""
    rankings = set[str]()
    for number, (example, summaries) in enumerate(answers):
        if with_ids:
            yield console.printable(f"{chr(10) if number else ''}== {example.id} ==\n")
        texts = (f"{topic_heading(each)}\n" * by_topic + summary_text(each, example) for each in summaries)
        yield console.printable("\n".join(texts))
        for warning in dict.fromkeys(warning for summary in summaries for warning in summary.warnings):
            console.warn(f"{example.id}: {warning}" if with_ids else warning)
        rankings.update(each.ranked_by for each in summaries if each.ranked_by)
    for ranking in sorted(rankings):
        console.note(f"Ranked by {ranking}.")


def summary_text(summary: Summary, example: Example) -> str:
    """Give each sentence a line, after its support if it was verified, and before its source in a digest."""
    if isinstance(summary, Overview):
        return f"{summary}\n"
    if summary.answered is False:
        subject = "documents don't" if example.sources else "document doesn't"
        return f"The {subject} answer this: {' '.join(str(summary.focus).split())}\n"
    lines = summary.text.split("\n")
    if example.sources and summary.sentences:
        names = (" ".join(source_name(example.sources, each.source or 0).split()) for each in summary.sentences)
        lines = [f"{line} [{name}]" for line, name in zip(lines, names, strict=True)]
    marks = [verdict_mark(each) for each in summary.sentences] or [""]
    return "".join(f"{mark}{line}\n" for mark, line in zip(marks, lines, strict=True))

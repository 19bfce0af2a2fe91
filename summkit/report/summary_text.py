"""A summary as plain text."""

from summkit.summarizer.summary import Summary, verdict
from summkit.text.document import Text
from summkit.text.sources import Sources


def summary_text(summary: Summary, text: Text) -> str:
    """A line for each sentence, with its support before it if it was verified, and its source after it in a digest."""
    lines = summary.text.split("\n")
    if isinstance(text, Sources) and summary.sentences:
        names = (" ".join(text.name(each.source or 0).split()) for each in summary.sentences)
        lines = [f"{line} [{name}]" for line, name in zip(lines, names, strict=True)]
    marks = [f"[{words}] " if (words := verdict(each)) else "" for each in summary.sentences] or [""]
    return "".join(f"{mark}{line}\n" for mark, line in zip(marks, lines, strict=True))

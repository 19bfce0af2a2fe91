"""Finding a document's title."""

from typing import NamedTuple

from summkit.text.candidates import Candidates
from summkit.text.document import HEADINGS
from summkit.text.splitting.base import Span

_FRONT = 40  # In sentences.


class Title(NamedTuple):
    """A title on one line, and where the text has it. `span` is None if only the file's metadata does."""

    text: str
    span: Span | None


def title_of(candidates: Candidates) -> Title | None:
    """Return the title that the file gave or, in plain text, the heading that it opens with."""
    outline, given = candidates.outline, candidates.document.title
    assert outline
    front = zip(outline.roles[:_FRONT], outline.sentences, outline.spans, strict=False)
    headings = [(role, " ".join(text.split()), span) for role, text, span in front if role in HEADINGS]
    if given:
        return Title(given, next((span for _, text, span in headings if text in given), None))
    return next((Title(text.strip("#*=- "), span) for role, text, span in headings if role == "title"), None)

"""Sentence splitting with spaCy."""

from typing import Annotated

from pydantic import Field

from summkit.runtime.errors import SummkitError
from summkit.text.document import MAX_CHARACTERS
from summkit.text.splitting.base import LineBreaks, Span, Splitter, trimmed
from summkit.text.splitting.line_breaks import passages

# Only a language code: the name of a pipeline would let an archive import a package.
Language = Annotated[str, Field(pattern=r"^[a-z]{2,3}$")]


@Splitter.register("spacy")
class SpacySplitter(Splitter):
    """spaCy's tokenizer and sentencizer for one language, with nothing to download."""

    def __init__(self, *, language: Language = "en", line_breaks: LineBreaks = "auto") -> None:
        import spacy

        try:
            self.pipeline = spacy.blank(language)
        except ImportError as error:
            raise SummkitError(f"spaCy can't split the language '{language}': {error}") from error
        self.pipeline.add_pipe("sentencizer")
        self.pipeline.max_length = MAX_CHARACTERS
        self.line_breaks = line_breaks

    def split(self, text: str) -> list[Span]:
        spans = [
            (start + sentence.start_char, start + sentence.end_char)
            for start, end in passages(text, self.line_breaks)
            for sentence in self.pipeline(text[start:end]).sents
        ]
        return trimmed(text, spans)

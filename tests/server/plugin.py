"""A ranker, a writer and a file format, as a user would write them."""

from summkit import SummkitError
from summkit.documents.formats.base import FileFormat
from summkit.runtime.errors import option
from summkit.summarizer import Ranker, Writer


@Ranker.register("longest")
class Longest(Ranker):
    def score(self, candidates):
        return [len(sentence) for sentence in candidates.sentences]


@Writer.register("reporter")
class Reporter(Writer):
    def write(self, text, words, focus):
        return f"On {focus or 'all this'} we hear: {text}"


@FileFormat.register("logbook")
class Logbook(FileFormat):
    suffixes = (".logbook",)

    def read(self, file):
        if not (lines := file.read_text().splitlines()):
            raise SummkitError(f"The logbook is empty. Try {option('encoding', 'utf-16')}.")
        for line in lines:
            yield "note" if line.startswith("!") else "body", line.partition("|")[2]

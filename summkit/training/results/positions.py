"""Where in their documents the sentences of summaries come from, as a report shows."""

from summkit.summarizer import Summary
from summkit.text import Candidates

PARTS = 10


class Positions:
    """How many summary sentences start in each tenth of their document."""

    def __init__(self) -> None:
        self.counts = [0] * PARTS

    def add(self, document: Candidates, summary: Summary) -> None:
        for sentence in summary.sentences:
            own = next((each.candidates for each in document.members if each.place == sentence.source), document)
            self.counts[PARTS * sentence.start // len(own.text)] += 1

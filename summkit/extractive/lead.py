"""The Lead baseline."""

from collections.abc import Sequence

from summkit.config import Spec
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.ranking import Ranking, RankingSummarizer
from summkit.text import Document, Splitter


@Summarizer.register("lead")
class Lead(RankingSummarizer):
    """The first sentences."""

    def __init__(self, *, splitter: Spec[Splitter] = Spec("rules")) -> None:
        self.splitter = splitter.build()

    def rank(self, documents: Sequence[Document], length: Length) -> list[Ranking]:
        orders = (range(len(document.spans)) for document in documents)
        return [Ranking(order, [1 / (1 + index) for index in order]) for order in orders]

"""The Lead baseline."""

from collections.abc import Sequence

from summkit.summarizer import Length, Summarizer
from summkit.summarizer.method import Method
from summkit.summarizer.ranking import Ranking
from summkit.text import Document


@Summarizer.register("lead")
class Lead(Method):
    """The first sentences."""

    honours = frozenset({"focus"})
    _is_baseline = True

    def rank(self, documents: Sequence[Document], length: Length) -> list[Ranking]:
        orders = (range(len(document.spans)) for document in documents)
        return [Ranking(order, [1 / (1 + index) for index in order]) for order in orders]

"""The Lead baseline."""

from collections.abc import Sequence

from summkit.summarizer import Length, Summarizer
from summkit.summarizer.method import Method
from summkit.summarizer.ranking import Ranking
from summkit.text import Document
from summkit.text.digests.pool import Pool


@Summarizer.register("lead")
class Lead(Method):
    """The first sentences; of several documents, the first of each in turn."""

    honours = frozenset({"focus", "sources"})
    _is_baseline = True

    def rank(self, documents: Sequence[Document], length: Length) -> list[Ranking]:
        depths = (each.depths.tolist() if isinstance(each, Pool) else range(len(each.spans)) for each in documents)
        return [Ranking(sorted(range(len(each)), key=each.__getitem__), [1 / (1 + n) for n in each]) for each in depths]

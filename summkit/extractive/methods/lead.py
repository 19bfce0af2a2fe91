"""The Lead baseline."""

from summkit.summarizer import Candidates, Ranker
from summkit.summarizer.model import Traits


@Ranker.register("lead")
class Lead(Ranker):
    """Takes the first sentences; of several documents, the first of each in turn."""

    traits = Traits(ranks=True, is_baseline=True, reads_all_sources=True, reads_wordless=True)

    def score(self, candidates: Candidates) -> list[float]:
        return (1 / (1 + candidates.depths)).tolist()

"""The base classes of summarizers that choose the document's own sentences."""

from abc import abstractmethod
from collections.abc import Sequence

import numpy as np

from summkit.config import Spec
from summkit.config.validation import built
from summkit.runtime.errors import SummkitError
from summkit.summarizer.base import Summarizer
from summkit.summarizer.model import Traits
from summkit.summarizer.options import DEFAULT_METHOD, Length
from summkit.summarizer.selection import Ranking, extract
from summkit.summarizer.summary import Summary
from summkit.text import Candidates, Splitter

__all__ = ["DEFAULT_METHOD", "Ranker", "Ranking", "RankingSummarizer"]


class RankingSummarizer(Summarizer):
    """A summarizer that ranks a batch of documents at once, as a network does. `Ranker` is simpler to subclass."""

    traits = Traits(ranks=True)

    @abstractmethod
    def rank(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        """Return a ranking of each document's sentences. The pipeline takes the best that fit `length`."""

    def read_everything(self) -> None:
        """Lift any limit on how much of a document is ranked."""

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        rankings = self.rank(documents, length)
        return [extract(candidates, ranking, length) for candidates, ranking in zip(documents, rankings, strict=True)]


class Ranker(RankingSummarizer):
    """A summarizer that gives each sentence a score. Subclass it and define `score`.

    The pipeline does the rest: it reads files, leaves out what is not prose, follows a focus, pools several
    documents, and fills the length with the best sentences.

    Examples:
        >>> class Longest(Ranker):
        ...     def score(self, candidates):
        ...         return [len(sentence) for sentence in candidates.sentences]
        >>> Longest().summarize("A pump has failed. We will buy a new pump on Monday.", sentences=1).text
        'We will buy a new pump on Monday.'
    """

    traits = Traits(ranks=True, readable=True)
    _honoured_by_default = ("focus", "sources")

    def __init__(self, *, splitter: Spec[Splitter] = Spec("rules")) -> None:
        self.splitter = built(Splitter, splitter)

    @abstractmethod
    def score(self, candidates: Candidates) -> Sequence[float]:
        """Return a number for each of `candidates.sentences`. Higher is better, and of equals the earlier wins."""

    def rank(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        rankings = []
        for candidates in documents:
            scores = np.asarray(self.score(candidates))
            is_finite = scores.dtype.kind in "biuf" and np.isfinite(scores).all()
            if scores.shape != (len(candidates.spans),) or not is_finite:
                wanted = f"one finite number for each of the {len(candidates.spans):,} sentences"
                raise SummkitError(f"{type(self).__name__}.score must return {wanted}, not {scores.tolist()!r:.60}.")
            scores = scores.astype(float)
            rankings.append(Ranking(np.argsort(-scores, kind="stable").tolist(), scores.tolist()))
        return rankings

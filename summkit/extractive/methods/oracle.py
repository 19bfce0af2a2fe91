"""The oracle baseline: about the best that choosing sentences can do."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count
from typing import Any

import numpy as np

from summkit.data.shard import Sentences
from summkit.extractive.methods.extract_search import ExtractSearch, Room
from summkit.metrics.rouge import rouge_words
from summkit.summarizer import Length, Ranker
from summkit.summarizer.model import Traits
from summkit.summarizer.ranking import Ranking
from summkit.text import Candidates

_TOKENIZERS: dict[str, Any] = {"en": "unicode"}  # For languages whose own words are not ROUGE's.


@Ranker.register("oracle")
class Oracle(Ranker):
    """Greedily adds the sentence that most raises ROUGE-1 + ROUGE-2 against the first reference."""

    traits = Traits(ranks=True, is_baseline=True, reads_all_sources=True, reads_wordless=True)
    needs_references = True

    def score(self, candidates: Candidates) -> Sequence[float]:
        return _greedy(candidates, Length()).scores

    def rank(self, documents: Sequence[Candidates], length: Length) -> list[Ranking]:
        return [_greedy(candidates, length) for candidates in documents]


def _greedy(candidates: Candidates, length: Length) -> Ranking:
    numbers: dict[str, int] = defaultdict(count().__next__)

    def numbered(texts: Sequence[str]) -> Sentences:
        words = [rouge_words(text, _TOKENIZERS.get(candidates.language.code, candidates.language)) for text in texts]
        tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(words)), dtype=np.int64)
        return Sentences(tokens, np.array(list(map(len, words))))

    search = ExtractSearch.against(numbered(candidates.sentences), numbered(candidates.references[:1]))
    return search.ranking(search.greedy(Room.of(candidates, length, range(search.sentences), search.sentences)))

"""The oracle baseline: about the best that choosing sentences can do."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, count

import numpy as np

from summkit.data.shard import Sentences
from summkit.extractive.methods.extract_search import ExtractSearch, Room
from summkit.metrics.rouge import rouge_words
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.method import Method
from summkit.summarizer.ranking import Ranking
from summkit.text import Document


@Summarizer.register("oracle")
class Oracle(Method):
    """Greedily adds the sentence that most raises ROUGE-1 + ROUGE-2 against the first reference."""

    honours = frozenset({"focus", "sources"})
    needs_references = True
    _is_baseline = True

    def rank(self, documents: Sequence[Document], length: Length) -> list[Ranking]:
        return [_greedy(document, length) for document in documents]


def _greedy(document: Document, length: Length) -> Ranking:
    numbers: dict[str, int] = defaultdict(count().__next__)

    def numbered(texts: Sequence[str]) -> Sentences:
        words = [rouge_words(text, "unicode" if document.language.is_english else document.language) for text in texts]
        tokens = np.fromiter(map(numbers.__getitem__, chain.from_iterable(words)), dtype=np.int64)
        return Sentences(tokens, np.array(list(map(len, words))))

    search = ExtractSearch.against(numbered(document.sentences), numbered(document.references[:1]))
    taken = search.greedy(Room.of(document, length, range(search.sentences), search.sentences))
    return search.ranking(taken)

"""The oracle baseline: about the best that choosing sentences can do."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from summkit.config import Spec
from summkit.metrics.rouge import rouge_words
from summkit.summarizer import Length, Summarizer
from summkit.summarizer.ranking import Ranking, RankingSummarizer
from summkit.text import Document, Splitter


@Summarizer.register("oracle")
class Oracle(RankingSummarizer):
    """Greedily adds the sentence that most raises ROUGE-1 + ROUGE-2 against the first reference."""

    needs_references = True

    def __init__(self, *, splitter: Spec[Splitter] = Spec("rules")) -> None:
        self.splitter = splitter.build()

    def rank(self, documents: Sequence[Document], length: Length) -> list[Ranking]:
        return [_greedy(document, length) for document in documents]


class _Overlap:
    """The F1 of one order of n-grams, if each sentence in turn were added to those taken so far."""

    def __init__(self, sentences: Sequence[Sequence[Hashable]], reference: Iterable[Hashable]) -> None:
        wanted = Counter(reference)
        columns = {gram: column for column, gram in enumerate(wanted)}
        self.wanted = np.array(list(wanted.values()), dtype=np.int32)
        self.sizes = np.array([len(grams) for grams in sentences])
        self.counts = np.zeros((len(sentences), len(wanted)), dtype=np.int32)
        for row, grams in zip(self.counts, sentences, strict=True):
            for gram in filter(columns.__contains__, grams):
                row[columns[gram]] += 1

    def f1(self, taken: list[int]) -> np.ndarray:
        hits = np.minimum(self.counts + self.counts[taken].sum(0), self.wanted).sum(1)
        return 2 * hits / np.maximum(self.sizes + self.sizes[taken].sum() + self.wanted.sum(), 1)


def _greedy(document: Document, length: Length) -> Ranking:
    sentences = [rouge_words(sentence, "unicode") for sentence in document.sentences]
    reference = rouge_words(document.references[0], "unicode")
    unigrams = _Overlap(sentences, reference)
    bigrams = _Overlap([list(pairwise(words)) for words in sentences], pairwise(reference))
    sizes = np.array([len(sentence.split()) for sentence in document.sentences])
    budget = length.word_budget(document.text)

    alone = (unigrams.f1([]) + bigrams.f1([])) / 2
    taken: list[int] = []
    best = -1.0
    while len(taken) < (length.sentences or len(sentences)):
        scores = (unigrams.f1(taken) + bigrams.f1(taken)) / 2
        scores[taken] = -1
        if budget is not None:
            scores[sizes + sizes[taken].sum() > budget] = -1
        free_length = length.sentences is None and budget is None
        if scores.max() <= (best if free_length else -1):
            break
        best = scores.max()
        taken.append(int(scores.argmax()))
    order = list(dict.fromkeys([*taken, *np.argsort(-alone, kind="stable").tolist()]))
    return Ranking(order, alone.tolist(), len(taken))

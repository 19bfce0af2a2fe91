"""Word vectors trained on the corpus itself."""

from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

import numpy as np

from summkit import console
from summkit.config import Configurable, Count
from summkit.data.corpus import Corpus
from summkit.data.shard_files import read_shard
from summkit.files import replacing
from summkit.text.vocabulary import Vocabulary

_LONGEST_TEXT = 10_000  # gensim ignores the words past this.


class Word2Vec(Configurable):
    """Skip-gram vectors. Training ends after `epochs` passes or `max_tokens` tokens, whichever is first.

    With more than one thread, gensim's result differs from run to run.
    """

    def __init__(
        self, *, epochs: Count = 5, max_tokens: Count = 30_000_000, window: Count = 5, threads: Count = 1
    ) -> None:
        self.epochs = epochs
        self.max_tokens = max_tokens
        self.window = window
        self.threads = threads

    def vectors(self, corpus: Corpus, vocabulary: Vocabulary, size: int) -> np.ndarray:
        """(words, size), with zeros for the words that the corpus lacks."""

        def write(path: Path) -> None:
            vectors = self._train(corpus, vocabulary, size)
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.save(file, vectors.astype(np.float16))

        settings = [vocabulary.digest, size, self.epochs, self.max_tokens, self.window]
        return np.load(corpus.derived("word2vec", settings, ".npy", write)).astype(np.float32)

    def _train(self, corpus: Corpus, vocabulary: Vocabulary, size: int) -> np.ndarray:
        import gensim

        counted = corpus.word_counts
        known = (vocabulary.ids(counted.words, missing=-1) >= 0) & (counted.counts > 0)
        counts = {counted.words[index]: int(counted.counts[index]) for index in np.flatnonzero(known)}
        vectors = np.zeros((len(vocabulary), size), dtype=np.float32)
        if len(counts) < 2:
            return vectors
        model = gensim.models.Word2Vec(vector_size=size, window=self.window, sg=1, min_count=1, workers=self.threads)
        model.build_vocab_from_freq(counts)
        total = min(self.max_tokens, self.epochs * corpus.totals["train"]["tokens"])
        model.train(_Texts(corpus, total), total_words=total, epochs=1)
        vectors[vocabulary.ids(model.wv.index_to_key, missing=-1)] = model.wv.vectors
        return vectors


class _Texts:
    """`total` tokens of the training documents, going round the shards in a shuffled order."""

    def __init__(self, corpus: Corpus, total: int) -> None:
        self.paths = corpus.shard_paths("train")
        self.total = total

    def __iter__(self) -> Iterator[list[str]]:
        left = self.total
        with console.progress("word2vec", self.total) as advance:
            for number in cycle(np.random.default_rng(0).permutation(len(self.paths))):
                shard = read_shard(self.paths[number])
                words = np.array(shard.words, dtype=object)
                for source in shard.sources:
                    for start in range(0, len(source.tokens), _LONGEST_TEXT):
                        tokens = source.tokens[start : start + min(left, _LONGEST_TEXT)]
                        yield words[tokens].tolist()
                        advance(len(tokens))
                        left -= len(tokens)
                        if not left:
                            return

"""Word vectors trained on the corpus itself."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Literal

import numpy as np

from summkit.config import Configurable, Count
from summkit.data.corpus import Corpus
from summkit.data.shard_files import read_shard
from summkit.runtime import console
from summkit.runtime.files import replacing
from summkit.text.vocabulary import Vocabulary

_LONGEST_TEXT = 10_000  # gensim ignores the words past this.
_FEW_TOKENS = 3_000_000


@dataclass(kw_only=True)
class Word2Vec(Configurable):
    """Skip-gram vectors. Training ends after `epochs` passes or `max_tokens` tokens, whichever is first.

    With more than one thread, gensim's result differs from run to run. `auto` is one for a small corpus, and else
    one for each core.
    """

    epochs: Count = 5
    max_tokens: Count = 30_000_000
    window: Count = 5
    threads: Count | Literal["auto"] = 1

    def vectors(self, corpus: Corpus, vocabulary: Vocabulary, size: int) -> np.ndarray:
        """Return vectors of shape (words, size), with zeros for the words that the corpus lacks."""
        total = min(self.max_tokens, self.epochs * corpus.totals["train"]["tokens"])
        alone = total <= _FEW_TOKENS if self.threads == "auto" else self.threads == 1

        def write(path: Path) -> None:
            import loky

            # More than 16 threads would wait for the one that feeds them.
            threads = min(loky.cpu_count(), 16) if self.threads == "auto" else self.threads
            vectors = self._train(corpus, vocabulary, size, total, 1 if alone else threads)
            with replacing(path) as scratch, scratch.open("wb") as file:
                np.save(file, vectors.astype(np.float16))

        settings = [vocabulary.digest, size, self.epochs, self.max_tokens, self.window, *["threads"] * (not alone)]
        return np.load(corpus.derived("word2vec", settings, ".npy", write)).astype(np.float32)

    def _train(self, corpus: Corpus, vocabulary: Vocabulary, size: int, total: int, threads: int) -> np.ndarray:
        import gensim

        counted = corpus.word_counts
        known = (vocabulary.ids(counted.words, missing=-1) >= 0) & (counted.counts > 0)
        counts = {counted.words[index]: int(counted.counts[index]) for index in np.flatnonzero(known)}
        vectors = np.zeros((len(vocabulary), size), dtype=np.float32)
        if len(counts) < 2:
            return vectors
        model = gensim.models.Word2Vec(vector_size=size, window=self.window, sg=1, min_count=1, workers=threads)
        model.build_vocab_from_freq(counts)
        model.train(_texts(corpus, total), total_words=total, epochs=1)
        vectors[vocabulary.ids(model.wv.index_to_key, missing=-1)] = model.wv.vectors
        return vectors


def _texts(corpus: Corpus, total: int) -> Iterator[list[str]]:
    """Yield `total` tokens of the training documents, going round the shards in a shuffled order."""
    paths, left = corpus.shard_paths("train"), total
    with console.progress("word2vec", total) as advance:
        for number in cycle(np.random.default_rng(0).permutation(len(paths))):
            shard = read_shard(paths[number])
            words = np.array(shard.words, dtype=object)
            for source in shard.sources:
                for start in range(0, len(source.tokens), _LONGEST_TEXT):
                    tokens = source.tokens[start : start + min(left, _LONGEST_TEXT)]
                    yield words[tokens].tolist()
                    advance(len(tokens))
                    if not (left := left - len(tokens)):
                        return

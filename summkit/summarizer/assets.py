"""What a model learns from the corpus before it can be built."""

from collections.abc import Callable, Mapping, Sequence

from summkit.data.corpus import Corpus
from summkit.errors import SummkitError
from summkit.text.vocabulary import Vocabulary


class Assets:
    """Hands a model its vocabularies: an archive's where there are any, or else new ones from the corpus."""

    def __init__(self, stored: Mapping[str, Sequence[str]] | None = None, corpus: Corpus | None = None) -> None:
        self._stored = stored or {}
        self._corpus = corpus
        self.vocabularies: dict[str, list[str]] = {}
        """Those that the model asked for."""

    def vocabulary(self, name: str, fit: Callable[[Corpus], Sequence[str]]) -> Vocabulary:
        if name in self._stored:
            words = self._stored[name]
        elif self._corpus is not None:
            words = fit(self._corpus)
        else:
            raise SummkitError(f"The archive has no '{name}' vocabulary, which this configuration needs.")
        self.vocabularies[name] = list(words)
        return Vocabulary(words)

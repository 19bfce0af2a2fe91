"""Training on queries: whether the data has them, and what a model then reads of each document."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from summkit.config.plugin_code import class_code
from summkit.data.corpus import Corpus
from summkit.data.featurizer import Features, Featurizer, featurize
from summkit.data.shard import Shard
from summkit.summarizer.focus.words import find_focus
from summkit.text import Candidates
from summkit.text.rules.focus_words import asks_for_all
from summkit.text.structure.outline import prose_candidates


def has_queries(corpus: Corpus) -> bool:
    """Tell whether enough rows have their own query. Fewer, or one for all, would teach a model to ignore a focus."""
    totals = corpus.totals["train"]
    return totals.get("other_queries", 0) >= 0.1 * totals["documents"]


@dataclass(eq=False)
class Focused(Featurizer):
    """Gives the features of the passages that a model is shown for each row's query, as it is when it summarizes.

    `narrow` keeps as much of the weighed sentences as the model reads, and `limits` covers all that it depends on.
    The query is matched by its words alone, so that training is the same on every install.
    """

    name = "focused"
    featurizers: Sequence[Featurizer]
    narrow: Callable[[Candidates], Candidates]
    limits: Any

    def settings(self) -> Any:
        return [self.limits, *([each.name, each.settings(), *class_code(type(each))] for each in self.featurizers)]

    def __call__(self, shard: Shard) -> Iterator[Features]:
        passages = Shard.tokenize(list(map(self._passages, shard.documents)), shard.language)
        return iter(featurize(passages, self.featurizers))

    def _passages(self, document: Candidates) -> Candidates:
        focus = document.request.focus
        if focus is None or not (kept := prose_candidates(document, readable=True, with_headings=True)).spans:
            return document
        if asks_for_all(focus, kept.language.for_text(focus).subject_words(focus)):
            return kept
        match = find_focus(kept, focus)
        return self.narrow(kept.weighed(match.relevance(match.mixed))) if match.any_word else kept

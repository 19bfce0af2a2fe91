"""Sentence rewriting (Chen and Bansal 2018)."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from summkit.abstractive.beam_search import BeamSearch
from summkit.abstractive.hybrid.pairs import Pairs
from summkit.abstractive.hybrid.rerank import least_repetitive
from summkit.abstractive.model import Abstractive
from summkit.data.featurizer import Features, Featurizer
from summkit.extractive.stems import LcsMeasure
from summkit.runtime.devices.collating import Unpacked
from summkit.summarizer import Length, Summarizer, Summary
from summkit.summarizer.models.assets import Assets
from summkit.summarizer.narrowing import passages_to_rank
from summkit.summarizer.selection import Ranking, choose, extract
from summkit.summarizer.terms import Terms
from summkit.summarizer.writing.finishing import checked
from summkit.text import Candidates

# Rewrites are shorter than their sources, so a budget of words is filled from this many times as much.
_SPARE = 2


@Summarizer.register("rewriter")
class Rewriter(Abstractive):
    """Learns to turn a source sentence into a reference sentence, and rewrites what its `extractor` picks."""

    honours = frozenset({"focus", "sources"})

    def __init__(self, assets: Assets, *, labels: LcsMeasure = "recall", rerank: bool = True, **common: Any) -> None:
        super().__init__(assets, **common)
        self.pairs = Pairs(self.subwords, labels)
        self.rerank = rerank

    @classmethod
    def check(cls, options: Mapping[str, Any]) -> Iterator[str]:
        yield from super().check(options)
        if options["topic_model"] is not None:
            yield "a rewriter reads single sentences, so it takes no topic_model."
        if options["extractor"] is None:
            yield "a rewriter needs an extractor: a method such as 'lead', or a trained model's folder."

    def training_source(self) -> Featurizer:
        return self.pairs

    def supervised_terms(self, rows: Sequence[Features], topic_weight: float) -> Terms:
        return super().supervised_terms(Unpacked(rows, self.pairs.unpack), topic_weight)

    def narrow(self, body: Candidates, length: Length) -> Candidates:
        return passages_to_rank(body, length)

    def alternatives(self, body: Candidates, length: Length) -> list[str]:
        """A rewrite that is not supported gives way to its own source."""
        return []

    def summarize_batch(self, documents: Sequence[Candidates], length: Length) -> list[Summary]:
        assert self.passages
        return self.rewrite_best(documents, self.passages.extractor.summarizer.rank(documents, length), length)

    def rewrites(self, sentences: Sequence[str], search: BeamSearch) -> list[list[tuple[float, str]]]:
        """Each sentence's scored rewrites, the best first. One that gets no finished rewrite stays as it is."""
        found = self.hypotheses([self.subwords.source(sentence) for sentence in sentences], search)
        results = []
        for sentence, hypotheses in zip(sentences, found, strict=True):
            texts = ((score, self.subwords.decode(ids)) for score, ids in hypotheses if len(ids) < search.max_tokens)
            results.append([(score, text) for score, text in texts if text] or [(0.0, sentence)])
        return results

    def rewrite_best(
        self, documents: Sequence[Candidates], rankings: Sequence[Ranking], length: Length
    ) -> list[Summary]:
        picks = [_picks(document, ranking, length) for document, ranking in zip(documents, rankings, strict=True)]
        sentences = [document.labelled(n) for document, chosen in zip(documents, picks, strict=True) for n in chosen]
        rewrites = iter(self.rewrites(sentences, self.search))
        summaries = []
        for document, ranking, chosen in zip(documents, rankings, picks, strict=True):
            candidates = [next(rewrites)[: None if self.rerank else 1] for _ in chosen]
            texts = dict(zip(chosen, least_repetitive(candidates, document.language), strict=True))
            summaries.append(self._assemble(document, ranking, texts, length))
        return summaries

    def _assemble(self, document: Candidates, ranking: Ranking, texts: dict[int, str], length: Length) -> Summary:
        """`texts` has the rewrites by their sources' numbers, the best first."""
        sources, warnings = sorted(texts), list(ranking.warnings)
        if cut := sum(self.subwords.count(document.sentences[index]) > self.subwords.room for index in sources):
            warnings.append(f"{cut} sentence(s) passed model.max_source_tokens, and were rewritten from their starts.")
        draft = Candidates.split([texts[index] for index in sources], self.splitter, language=document.language)
        places = {index: place for place, index in enumerate(sources)}
        kept = Ranking([places[index] for index in texts], [ranking.scores[n] for n in sources], len(texts), warnings)
        summary = extract(draft, kept, length, source=document)
        origins = {span[0]: document.spans[index] for span, index in zip(draft.spans, sources, strict=True)}
        sentences = [replace(s, start=origins[s.start][0], end=origins[s.start][1]) for s in summary.sentences]
        return checked(Summary(sentences, summary.warnings, ranking.scores), document)


def _picks(document: Candidates, ranking: Ranking, length: Length) -> list[int]:
    budget, count, order = length.budget(document), length.sentences or ranking.count, ranking.order
    if picks := choose(document, order, count, budget and _SPARE * budget, exact=bool(length.sentences)):
        return picks
    order = document.without_fragments(order)
    if budget is None:
        return list(order[:count])
    picks, words = [], 0
    for index in order:
        picks.append(index)
        if (words := words + document.word_count(index)) >= _SPARE * budget:
            break
    return picks
